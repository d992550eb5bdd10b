package text

import "testing"

func TestClosest(t *testing.T) {
	choices := []string{"--top", "--type", "--big-string", "report", "Checkout"}
	for word, want := range map[string]string{
		"--tpo": "--top", "--typ": "--type", "--big": "--big-string", "--big-strng": "--big-string",
		"REPROT": "report", "chekout": "Checkout", "--to": "--top", "re": "", "dump": "", "": "",
	} {
		if got := Closest(word, choices); got != want {
			t.Errorf("Closest(%q) = %q, want %q", word, got, want)
		}
	}
}
