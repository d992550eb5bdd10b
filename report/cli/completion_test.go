//go:build integration

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// completers print, one a line, what a shell offers for the end of $LINE.
var completers = map[string]string{
	"bash": `source "$SCRIPT"
		read -ra COMP_WORDS <<<"${LINE}x"
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		COMP_WORDS[COMP_CWORD]=${COMP_WORDS[COMP_CWORD]%x}
		_rdblens
		printf '%s\n' "${COMPREPLY[@]}"`,
	"fish": `source $SCRIPT; complete -C $LINE | cut -f1`,
	// Only an interactive zsh completes. This one lists every match on the line, and has the line printed.
	"zsh": `zmodload zsh/zpty
		zpty shell zsh -f -i
		zpty -w shell 'autoload compinit; compinit -D -u; source $SCRIPT; bindkey "^T" all'
		zpty -w shell 'insert() { _main_complete; compstate[insert]=all }; zle -C all complete-word insert'
		zpty -w shell 'rdblens() { print -l -- $@ >offers; exit }; print ready$?'
		zpty -r -m shell _ '*ready0*'
		zpty -w shell "$LINE"$'\x14'
		zpty -r shell >/dev/null
		tail -n +${#LINE//[^ ]} offers | tr -d =`,
}

func TestShellsComplete(t *testing.T) {
	offers := map[string][]string{
		"rdblens ke":                   {"keys"},
		"rdblens --red":                {"--redact"},
		"rdblens keys --co":            {"--columns", "--contains", "--contains-regex", "--count"},
		"rdblens check -f j":           {"json", "junit"},
		"rdblens keys --type st":       {"stream", "string"},
		"rdblens plan ":                {"delete", "expire", "index", "trim"},
		"rdblens help sh":              {"show"},
		"rdblens show k du":            {"dump.rdb"},
		"rdblens check --policy rul":   {"rules.yaml"},
		"rdblens dump.rdb --format ht": {"html"},
	}
	for _, shell := range shells {
		dir := t.TempDir()
		script := filepath.Join(t.TempDir(), "script")
		for path, content := range map[string][]byte{script: outputOf(t, "completion", shell), dir + "/dump.rdb": nil, dir + "/rules.yaml": nil} {
			if err := os.WriteFile(path, content, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		for line, want := range offers {
			process := exec.CommandContext(t.Context(), shell, "-c", completers[shell])
			process.Dir, process.Env = dir, append(os.Environ(), "SCRIPT="+script, "LINE="+line, "HOME="+filepath.Dir(script))
			printed, err := process.CombinedOutput()
			if got := slices.Sorted(strings.FieldsSeq(string(printed))); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s completes %q with %q (%v), want %q", shell, line, got, err, want)
			}
		}
	}
}
