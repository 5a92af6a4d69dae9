package slackserver

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func blocks(count int, kind, textType, text, extra string) []byte {
	one := fmt.Sprintf(`{"type": %q, "text": {"type": %q, "text": %q%s}}`, kind, textType, text, extra)
	return []byte("[" + strings.Join(slices.Repeat([]string{one}, count), ",") + "]")
}

func TestLimits(t *testing.T) {
	server := Start(t)
	for name, c := range map[string]struct {
		blocks  []byte
		refusal string
	}{
		"50 blocks":           {blocks(50, "section", "mrkdwn", "x", ""), ""},
		"51 blocks":           {blocks(51, "section", "mrkdwn", "x", ""), "invalid_blocks"},
		"full section":        {blocks(1, "section", "mrkdwn", strings.Repeat("é", 3000), ""), ""},
		"long section":        {blocks(1, "section", "mrkdwn", strings.Repeat("x", 3001), ""), "invalid_blocks"},
		"empty section":       {blocks(1, "section", "mrkdwn", "", ""), "invalid_blocks"},
		"long header":         {blocks(1, "header", "plain_text", strings.Repeat("x", 151), ""), "invalid_blocks"},
		"formatted header":    {blocks(1, "header", "mrkdwn", "x", ""), "invalid_blocks"},
		"verbatim plain text": {blocks(1, "section", "plain_text", "x", `, "verbatim": true`), "invalid_blocks"},
		"long in total":       {blocks(4, "section", "mrkdwn", strings.Repeat("x", 3000), ""), "msg_blocks_too_long"},
		"nothing":             {nil, "no_text"},
	} {
		if _, refusal := server.accept(Channel, "", c.blocks); refusal != c.refusal {
			t.Errorf("%s: refusal %q, want %q", name, refusal, c.refusal)
		}
	}
}

func TestMentionsAreNoticed(t *testing.T) {
	server := Start(t)
	server.accept(Channel, "@here", blocks(1, "section", "mrkdwn", "<!channel> <@U1> @everyone &lt;!here&gt;", `, "verbatim": true`))
	if got, want := server.Messages()[0].Mentions, []string{"@here", "<!channel>", "<@U1>"}; !slices.Equal(got, want) {
		t.Errorf("mentions %q, want %q", got, want)
	}
}
