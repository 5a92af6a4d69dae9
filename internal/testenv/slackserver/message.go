package slackserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Message is a post that the server accepted.
type Message struct {
	// Channel is a name, without "#".
	Channel   string
	Timestamp string
	// Text is what a notification shows, and Body the text of the blocks, a line apart.
	Text, Body string
	// Mentions holds whatever in it would notify someone.
	Mentions []string
	// Files holds what was shared in its thread.
	Files []File
}

// block has the fields of the blocks that the server knows. It refuses any other.
type block struct {
	Type     string       `json:"type"`
	ID       string       `json:"block_id"`
	Text     *textObject  `json:"text"`
	Fields   []textObject `json:"fields"`
	Elements []textObject `json:"elements"`
}

type textObject struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Emoji    *bool  `json:"emoji"`
	Verbatim bool   `json:"verbatim"`
}

const (
	maxBlocks = 50
	// maxText is the length that Slack advises; it cuts longer text at 40,000.
	maxText = 4000
	// maxTotal is not published: users report refusals from about here.
	maxTotal = 11000
)

var (
	markupMention = regexp.MustCompile(`<(!(here|channel|everyone|subteam|group)|@)[^>]*>`)
	bareMention   = regexp.MustCompile(`(?i)@(here|channel|everyone)\b`)
)

func (s *Server) webhook(w http.ResponseWriter, r *http.Request) {
	var payload struct {
		Text   string          `json:"text"`
		Blocks json.RawMessage `json:"blocks"`
	}
	if r.PathValue("secret") != WebhookSecret {
		http.Error(w, "no_service", http.StatusNotFound)
	} else if json.NewDecoder(r.Body).Decode(&payload) != nil {
		http.Error(w, "invalid_payload", http.StatusBadRequest)
	} else if _, refusal := s.accept(WebhookChannel, payload.Text, payload.Blocks); refusal != "" {
		http.Error(w, refusal, http.StatusBadRequest)
	} else {
		fmt.Fprint(w, "ok")
	}
}

func (s *Server) postMessage(r *http.Request) answer {
	name, id := s.findChannel(r.PostFormValue("channel"))
	if name == "" {
		return answer{Error: "channel_not_found"}
	}
	timestamp, refusal := s.accept(name, r.PostFormValue("text"), []byte(r.PostFormValue("blocks")))
	return answer{Channel: id, Timestamp: timestamp, Error: refusal}
}

// accept records a message, or returns Slack's code for what is wrong with it.
func (s *Server) accept(channel, text string, rawBlocks []byte) (timestamp, refusal string) {
	var blocks []block
	decoder := json.NewDecoder(bytes.NewReader(rawBlocks))
	decoder.DisallowUnknownFields()
	switch {
	case len(rawBlocks) > 0 && decoder.Decode(&blocks) != nil:
		return "", "invalid_blocks_format"
	case text == "" && len(blocks) == 0:
		return "", "no_text"
	case utf8.RuneCountInString(text) > maxText:
		return "", "msg_too_long"
	case len(blocks) > maxBlocks:
		return "", "invalid_blocks"
	}
	message := Message{Channel: channel, Text: text, Timestamp: fmt.Sprintf("1700000000.%06d", len(s.messages)+1)}
	message.Mentions = textObject{Type: "mrkdwn", Text: text}.mentions()
	for _, b := range blocks {
		if !b.valid() {
			return "", "invalid_blocks"
		}
		for _, object := range b.texts() {
			message.Body += object.Text + "\n"
			message.Mentions = append(message.Mentions, object.mentions()...)
		}
	}
	if utf8.RuneCountInString(message.Body) > maxTotal {
		return "", "msg_blocks_too_long"
	}
	s.messages = append(s.messages, message)
	return message.Timestamp, ""
}

func (b block) texts() (texts []textObject) {
	if b.Text != nil {
		texts = append(texts, *b.Text)
	}
	return append(append(texts, b.Fields...), b.Elements...)
}

func (b block) valid() bool {
	if !allValid(b.texts(), 3000) || len(b.ID) > 255 {
		return false
	}
	switch count := len(b.texts()); b.Type {
	case "header":
		return count == 1 && b.Text != nil && b.Text.Type == "plain_text" && allValid(b.texts(), 150)
	case "section":
		return count > 0 && len(b.Elements) == 0 && len(b.Fields) <= 10 && allValid(b.Fields, 2000)
	case "context":
		return count > 0 && count <= 10 && count == len(b.Elements)
	case "divider":
		return count == 0
	}
	return false
}

func allValid(texts []textObject, limit int) bool {
	for _, t := range texts {
		typed := t.Type == "plain_text" && !t.Verbatim || t.Type == "mrkdwn" && t.Emoji == nil
		if !typed || strings.TrimSpace(t.Text) == "" || utf8.RuneCountInString(t.Text) > limit {
			return false
		}
	}
	return true
}

func (t textObject) mentions() []string {
	if t.Type != "mrkdwn" {
		return nil
	}
	found := markupMention.FindAllString(t.Text, -1)
	if !t.Verbatim {
		found = append(found, bareMention.FindAllString(t.Text, -1)...)
	}
	return found
}
