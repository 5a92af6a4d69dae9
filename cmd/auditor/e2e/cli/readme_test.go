package cli_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestTheReadmeShowsWhatTheDemoPrints(t *testing.T) {
	readme, err := os.ReadFile("../../../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, sample, _ := strings.Cut(string(readme), "```console\n")
	sample, _, _ = strings.Cut(sample, "```")
	commands := strings.Split(sample, "$ auditor ")[1:]
	if len(commands) == 0 {
		t.Fatal("the README shows no command")
	}
	for _, command := range commands {
		args, shown, _ := strings.Cut(command, "\n")
		cmd := exec.CommandContext(t.Context(), "auditor", strings.Fields(args)...)
		cmd.Env = []string{"HOME=" + t.TempDir()}
		printed, err := cmd.Output()
		if err != nil {
			t.Fatalf("auditor %s: %v", args, err)
		}
		for part := range strings.SplitSeq(shown, "...\n") {
			if !strings.Contains(string(printed), part) {
				t.Errorf("auditor %s does not print:\n%s", args, part)
			}
		}
	}
}
