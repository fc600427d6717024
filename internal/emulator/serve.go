package emulator

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/emulator/cloud"
	"github.com/purlin-iac/purlin/internal/emulator/route"
	"github.com/purlin-iac/purlin/internal/emulator/tree"
	"github.com/purlin-iac/purlin/internal/emulator/wire"
)

const (
	maxBody = 64 << 20
	maxWait = 2 * time.Minute // Compute's wait returns by then, finished or not
)

// ServeHTTP serves /HOST/PATH, and the control paths under ControlPath.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, ControlPath) {
		s.control.ServeHTTP(w, r)
		return
	}
	entry := Request{Verb: r.Method, Path: r.URL.Path, Query: r.URL.Query()}
	var (
		reply tree.Object
		fault Fault
		style = wire.Both
	)
	body, err := readBody(w, r)
	entry.Body = string(body)
	var match *route.Match
	if err == nil {
		match, err = s.apis.Find(r.Method, r.URL.EscapedPath(), r.Header.Get("X-Goog-Api-Version"))
	}
	if err == nil {
		entry.Method, style = match.ID(), match.API.Rules.Errors
		fault = s.faults.take(entry)
		reply, err = s.call(r, match, body, fault)
	}
	entry.Status = http.StatusOK
	if err != nil {
		refusal := wire.AsError(err)
		entry.Status, reply = refusal.HTTP, refusal.Body(style)
	} else if reply == nil {
		entry.Status = http.StatusNoContent
	}
	entry.Lost = fault.LoseReply
	s.log.add(entry)
	respond(w, entry.Status, reply, fault)
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.Body == nil {
		return nil, nil
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, wire.Errorf(http.StatusRequestEntityTooLarge, "The request is larger than the limit of %d MiB.", maxBody>>20)
	}
	if err != nil {
		return nil, wire.Errorf(http.StatusBadRequest, "The request could not be read: %v", err)
	}
	return body, nil
}

func (s *Server) call(r *http.Request, match *route.Match, body []byte, fault Fault) (tree.Object, error) {
	req := cloud.Request{Match: match, Ignore: fault.IgnoreField, KeepWrite: fault.KeepWrite}
	var err error
	if req.Query, err = url.ParseQuery(r.URL.RawQuery); err != nil {
		return nil, wire.Errorf(http.StatusBadRequest, "The query is malformed: %v", err)
	}
	if len(bytes.TrimSpace(body)) > 0 {
		if err := tree.Decode(body, &req.Body); err != nil {
			return nil, wire.Errorf(http.StatusBadRequest, "Invalid JSON payload received. %v", err).With("INVALID_ARGUMENT", "parseError")
		}
	}
	if err := sleep(r.Context(), s.latency+fault.Delay); err != nil {
		return nil, err
	}
	if len(fault.Edit) > 0 {
		if err := s.Edit(cmp.Or(fault.EditName, match.API.Name+"/"+match.Name()), fault.Edit); err != nil {
			return nil, wire.Errorf(http.StatusBadRequest, "The injected edit failed: %v", err)
		}
	}
	if fault.FailOperation {
		req.Failure = fault.error()
	} else if fault.Status != 0 {
		return nil, fault.error()
	}
	reply, err := s.cloud.Do(req)
	if err == nil && reply.Wait > 0 {
		if err = sleep(r.Context(), min(reply.Wait, maxWait)); err == nil {
			reply, err = s.cloud.Do(req)
		}
	}
	return reply.Body, err
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return wire.Errorf(http.StatusRequestTimeout, "The client left before the call was served.")
	}
}

func respond(w http.ResponseWriter, status int, reply tree.Object, fault Fault) {
	if fault.LoseReply {
		// A reply that stops short is lost to every client, and none resends unasked.
		w.Header().Set("Content-Length", "2")
		w.WriteHeader(http.StatusOK)
		return
	}
	if fault.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int((fault.RetryAfter+time.Second-1)/time.Second)))
	}
	if reply == nil {
		w.WriteHeader(status)
		return
	}
	writeJSON(w, status, reply)
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}
