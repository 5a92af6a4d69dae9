package slackserver

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
)

// File is an upload.
type File struct {
	Name string
	Data []byte

	id        string
	length    int
	completed bool
}

type fileRef struct {
	ID string `json:"id"`
}

func (s *Server) findUpload(id string) *File {
	for _, file := range s.uploads {
		if file.id == id && !file.completed {
			return file
		}
	}
	return nil
}

func (s *Server) getUploadURL(r *http.Request) answer {
	length, err := strconv.Atoi(r.PostFormValue("length"))
	if err != nil || length <= 0 || r.PostFormValue("filename") == "" {
		return answer{Error: "invalid_arguments"}
	}
	file := &File{Name: r.PostFormValue("filename"), id: fmt.Sprintf("F%08d", len(s.uploads)), length: length}
	s.uploads = append(s.uploads, file)
	return answer{FileID: file.id, UploadURL: s.url + "/api/upload/" + file.id}
}

func (s *Server) upload(w http.ResponseWriter, r *http.Request) {
	file := s.findUpload(r.PathValue("id"))
	part, _, err := r.FormFile("file")
	if file == nil || err != nil {
		http.Error(w, "no such upload", http.StatusBadRequest)
		return
	}
	defer part.Close()
	data, err := io.ReadAll(part)
	if err != nil || len(data) != file.length {
		http.Error(w, "the length is not the one that was declared", http.StatusBadRequest)
		return
	}
	file.Data = data
	fmt.Fprintf(w, "OK - %d", len(data))
}

func (s *Server) completeUpload(r *http.Request) answer {
	var refs []fileRef
	if json.Unmarshal([]byte(r.PostFormValue("files")), &refs) != nil || len(refs) != 1 {
		return answer{Error: "invalid_arguments"}
	}
	file := s.findUpload(refs[0].ID)
	if file == nil || file.Data == nil {
		return answer{Error: "file_not_found"}
	}
	// Unlike a post, an upload does not take a channel's name.
	name, id := s.findChannel(r.PostFormValue("channel_id"))
	if id == "" || id != r.PostFormValue("channel_id") {
		return answer{Error: "channel_not_found"}
	}
	parent := slices.IndexFunc(s.messages, func(m Message) bool { return m.Channel == name && m.Timestamp == r.PostFormValue("thread_ts") })
	if parent < 0 {
		return answer{Error: "invalid_arguments"}
	}
	file.completed = true
	s.messages[parent].Files = append(slices.Clip(s.messages[parent].Files), *file)
	return answer{Files: refs}
}
