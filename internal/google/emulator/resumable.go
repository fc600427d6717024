package emulator

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/google/emulator/cloud"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

const (
	sessionParameter = "upload_id"
	maxSessions      = 1000
	unstated         = -1 // a * in Content-Range
)

// uploads holds resumable uploads. They last as long as the process; a client that
// finds its own gone starts again.
type uploads struct {
	mu       sync.Mutex
	sessions map[string]*session
	order    []string // ids, oldest first
}

type session struct {
	request cloud.Request // its media grows with each chunk
	result  *response
}

func (s *Server) startSession(r *http.Request, req cloud.Request, body []byte) (reply response, err error) {
	if req.Body, err = decodeBody(body); err != nil {
		return reply, err
	}
	req.Media = &cloud.Media{Type: r.Header.Get("X-Upload-Content-Type")}
	trial := req
	trial.DryRun = true
	if _, err := s.cloud.Do(trial); err != nil {
		return reply, err
	}
	id := s.uploads.add(&session{request: req})
	location := req.Origin + r.URL.RequestURI() + "&" + sessionParameter + "=" + id
	return response{status: http.StatusOK, header: http.Header{"Location": {location}}}, nil
}

func (u *uploads) add(s *session) (id string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.sessions == nil {
		u.sessions = map[string]*session{}
	}
	if len(u.order) == maxSessions {
		delete(u.sessions, u.order[0])
		u.order = u.order[1:]
	}
	id = uuid.NewString()
	u.sessions[id], u.order = s, append(u.order, id)
	return id
}

// resume takes a chunk, or a question about how much has arrived.
func (s *Server) resume(r *http.Request, id string, chunk []byte) (response, error) {
	s.uploads.mu.Lock()
	defer s.uploads.mu.Unlock()
	upload := s.uploads.sessions[id]
	switch {
	case upload == nil:
		return response{}, wire.NotFound("uploads/" + id)
	case upload.result != nil:
		return *upload.result, nil
	}
	media := upload.request.Media
	total, err := appendChunk(media, r.Header.Get("Content-Range"), chunk)
	if err != nil {
		return response{}, err
	}
	if total != len(media.Data) {
		return incomplete(r, len(media.Data)), nil
	}
	reply, err := s.do(r.Context(), upload.request)
	if err == nil {
		*upload = session{result: &reply}
	}
	return reply, err
}

// appendChunk adds the part of a chunk that is new, and returns the size of the whole.
func appendChunk(media *cloud.Media, contentRange string, chunk []byte) (total int, err error) {
	first, total, ok := parseRange(cmp.Or(contentRange, fmt.Sprintf("bytes 0-%d/%d", len(chunk)-1, len(chunk))), len(chunk))
	have := len(media.Data)
	switch end := max(have, first+len(chunk)); {
	case !ok || first > have || total != unstated && end > total:
		return 0, wire.Invalid("Content-Range", contentRange, fmt.Sprintf("It must fit the chunk, and the %d bytes that came before.", have))
	case end > maxUpload:
		return 0, wire.Errorf(http.StatusRequestEntityTooLarge, "The upload is larger than the limit of %d MiB.", maxUpload>>20)
	case end > have:
		media.Data = append(media.Data, chunk[have-first:]...)
	}
	return total, nil
}

// parseRange reads "bytes FIRST-LAST/TOTAL", in which either side of the slash may be *.
func parseRange(text string, size int) (first, total int, ok bool) {
	span, whole, _ := strings.Cut(strings.TrimPrefix(text, "bytes "), "/")
	total, err := strconv.Atoi(whole)
	if whole == "*" {
		total = unstated
	} else if err != nil || total < 0 {
		return 0, 0, false
	}
	if span == "*" {
		return 0, total, size == 0
	}
	var last int
	_, err = fmt.Sscanf(span, "%d-%d", &first, &last)
	return first, total, err == nil && first >= 0 && last-first+1 == size
}

func incomplete(r *http.Request, have int) response {
	reply := response{status: http.StatusPermanentRedirect, header: http.Header{}}
	if have > 0 {
		reply.header.Set("Range", fmt.Sprintf("bytes=0-%d", have-1))
	}
	if r.Header.Get("X-GUploader-No-308") == "yes" {
		reply.status = http.StatusOK
		reply.header.Set("X-Http-Status-Code-Override", "308")
	}
	return reply
}
