package termtext_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"auditor/internal/termtext"
	"auditor/internal/testenv/testtools"
)

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		`plain \ "text"`:       `plain \ "text"`,
		"名前 é 👩\u200d💻 \ufffd": "名前 é 👩\u200d💻 \ufffd",
		"\x1b[2J\x00\x7f":      `\x1b[2J\x00\x7f`,
		"a\r\nb\tc":            `a\r\nb\tc`,
		"\u009b\u0085\u2028":   `\u009b\u0085\u2028`,
		"\u202eab\u2066\u200b": `\u202eab\u2066\u200b`,
		"\U000e0041":           `\U000e0041`,
		"\xff\xe2\x80":         `\xff\xe2\x80`,
	} {
		if got := termtext.Clean(text); got != want {
			t.Errorf("Clean(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"":                         nil,
		"one two three four":       {"one two", "three four"},
		"a  b":                     {"a  b"},
		"a much-too-long-a-name b": {"a", "much-too-long-a-name", "b"},
		"名前 名前 名前":                 {"名前 名前", "名前"},
		"a\nb":                     {`a\nb`},
	} {
		if got := termtext.Wrap(text, 10); !slices.Equal(got, want) {
			t.Errorf("Wrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCommandMeansTheSameToAShell(t *testing.T) {
	shell := testtools.Path(t, "sh")
	for _, name := range []string{"plain", "a\x1b[2Jb", "two\nlines\n", "\x011", "\u202e'\"$(echo no)`echo no` %s \\n !x", "\xff\t"} {
		command := termtext.Command("printf %s '" + strings.ReplaceAll(name, "'", `'\''`) + "'")
		if termtext.Clean(command) != command {
			t.Errorf("%q is not visible", command)
		}
		if got, err := exec.CommandContext(t.Context(), shell, "-c", command).Output(); err != nil || string(got) != name {
			t.Errorf("%s printed %q (%v), want %q", command, got, err, name)
		}
	}
}

func TestCommandWithNULDoesNothing(t *testing.T) {
	if got := termtext.Command("rm 'a\x00\nb'"); !strings.HasPrefix(got, "# ") || strings.Contains(got, "\n") {
		t.Errorf("got %q, want a one-line comment", got)
	}
}

func FuzzCleanAndWrap(f *testing.F) {
	f.Add("one \x1b two\u202e  名前 \xff three", 7)
	f.Fuzz(func(t *testing.T, text string, width int) {
		clean := termtext.Clean(text)
		if !utf8.ValidString(clean) || strings.ContainsFunc(clean, termtext.Hidden) || termtext.Clean(clean) != clean {
			t.Fatalf("Clean(%q) = %q", text, clean)
		}
		if lines := termtext.Wrap(text, width); !slices.Equal(strings.Fields(strings.Join(lines, " ")), strings.Fields(clean)) {
			t.Fatalf("Wrap(%q, %d) changed the words: %q", text, width, lines)
		}
	})
}
