package text

import "strings"

// Closest returns the choice that word is most likely a typing error for, or
// the start of. It ignores letter case, and returns "" if none is near.
func Closest[Word ~string](word Word, choices []Word) Word {
	const longestWord, shortestPrefix = 60, 3
	typed := []rune(strings.ToLower(string(word[:min(len(word), longestWord)])))
	letters := len([]rune(strings.TrimLeft(string(typed), "-")))
	closest, fewest := Word(""), float64(2+letters/6)
	for _, choice := range choices {
		folded := strings.ToLower(string(choice))
		edits := float64(editDistance(typed, []rune(folded)))
		if letters >= shortestPrefix && strings.HasPrefix(folded, string(typed)) {
			edits = min(edits, 0.5) // likelier than any slip
		}
		if edits < fewest {
			closest, fewest = choice, edits
		}
	}
	return closest
}

// editDistance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func editDistance(a, b []rune) int {
	edits := make([][]int, len(a)+1)
	for i := range edits {
		edits[i] = make([]int, len(b)+1)
		for j := range edits[i] {
			switch {
			case i == 0 || j == 0:
				edits[i][j] = i + j
			case a[i-1] == b[j-1]:
				edits[i][j] = edits[i-1][j-1]
			default:
				edits[i][j] = 1 + min(edits[i-1][j-1], edits[i-1][j], edits[i][j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					edits[i][j] = min(edits[i][j], 1+edits[i-2][j-2])
				}
			}
		}
	}
	return edits[len(a)][len(b)]
}
