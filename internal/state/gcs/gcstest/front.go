package gcstest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client has gone
	}
	time.Sleep(s.options.Latency / 2)
	status, reply := s.answer(r, body)
	s.count(r.Method, len(body), status)
	time.Sleep(s.options.Latency / 2)
	w.WriteHeader(status)
	_, _ = w.Write(reply)
}

func (s *Server) count(verb string, size, status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts.Requests++
	s.counts.BytesWritten += size
	switch {
	case status == http.StatusTooManyRequests:
		s.counts.Limited++
	case verb == http.MethodPost:
		s.counts.Uploads++
	case verb == http.MethodDelete:
		s.counts.Deletes++
	}
}

func (s *Server) answer(r *http.Request, body []byte) (int, []byte) {
	target := strings.TrimPrefix(r.URL.RequestURI(), "/storage.googleapis.com")
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	reads := r.Method == http.MethodGet
	if token == StrangerToken || (token == ReadOnlyToken && !reads) {
		return refusal(http.StatusForbidden, "forbidden", "the caller lacks the permission")
	}
	if reads {
		return s.forward(r.Method, target, "", nil)
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	object := writtenObject(target)
	if object == "" {
		return refusal(http.StatusNotImplemented, "notImplemented", "gcstest needs the object's name in the URL of a write")
	}
	tooSoon := time.Since(s.written[object]) < time.Second
	// The fake checks the condition of an upload itself.
	if want := r.URL.Query().Get("ifGenerationMatch"); want != "" && (tooSoon || !strings.HasPrefix(target, "/upload/")) {
		switch have := s.generation(object); {
		case have == "0" && r.Method == http.MethodDelete:
			return refusal(http.StatusNotFound, "notFound", "no such object")
		case have != want:
			return refusal(http.StatusPreconditionFailed, "conditionNotMet", "the object has another generation")
		}
	}
	if tooSoon {
		return refusal(http.StatusTooManyRequests, "rateLimitExceeded", "the object was written less than a second ago")
	}
	now := time.Now()
	status, reply := s.forward(r.Method, target, r.Header.Get("Content-Type"), body)
	if status/100 == 2 {
		s.written[object] = now
	}
	return status, reply
}

// writtenObject returns the path of the object that a write changes, or "".
func writtenObject(target string) string {
	path, rawQuery, _ := strings.Cut(target, "?")
	query, _ := url.ParseQuery(rawQuery)
	_, place, _ := strings.Cut(path, "/storage/v1/b/")
	parts := strings.Split(place, "/") // BUCKET o NAME, then compose, or rewriteTo b BUCKET o NAME
	if len(parts) == 8 {
		parts = parts[5:]
	}
	name := query.Get("name")
	if len(parts) > 2 {
		name, _ = url.PathUnescape(parts[2])
	}
	if name == "" {
		return ""
	}
	return "/storage/v1/b/" + parts[0] + "/o/" + url.PathEscape(name)
}

// generation returns "0" for an object that does not exist.
func (s *Server) generation(object string) string {
	var found struct{ Generation string }
	_, reply := s.forward(http.MethodGet, object, "", nil)
	_ = json.Unmarshal(reply, &found) // a refusal has no generation
	return cmp.Or(found.Generation, "0")
}

func (s *Server) forward(verb, target, contentType string, body []byte) (int, []byte) {
	request, err := http.NewRequest(verb, s.backend+target, bytes.NewReader(body))
	if err != nil {
		return refusal(http.StatusBadRequest, "invalid", err.Error())
	}
	request.Header.Set("Content-Type", contentType)
	response, err := s.client.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(response.Body)
	}
	if err != nil {
		return refusal(http.StatusBadGateway, "backendError", err.Error())
	}
	return response.StatusCode, body
}

func refusal(status int, reason, message string) (int, []byte) {
	return status, fmt.Appendf(nil, `{"error":{"code":%d,"message":%q,"errors":[{"reason":%q}]}}`, status, message, reason)
}
