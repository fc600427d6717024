package emulator

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator/cloud"
	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

const (
	maxBody   = 64 << 20
	maxUpload = 1 << 30         // Storage takes far more, but the emulator holds objects in memory
	maxWait   = 2 * time.Minute // Compute's wait returns by then, finished or not
)

// ServeHTTP serves /HOST/PATH, and the control paths under ControlPath.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, ControlPath) {
		s.control.ServeHTTP(w, r)
		return
	}
	entry := Request{Verb: r.Method, Path: r.URL.Path, Query: r.URL.Query()}
	var (
		reply response
		fault Fault
		style = wire.Both
	)
	verb, path, upload := mediaRoute(r)
	body, err := readBody(w, r, upload)
	entry.Body = string(body)
	var match *route.Match
	if err == nil {
		match, err = s.apis.Find(verb, path, r.Header.Get("X-Goog-Api-Version"))
	}
	if err == nil {
		entry.Method, style = match.ID(), match.API.Rules.Errors
		fault = s.faults.take(entry)
		if fault.Method == "" && s.realism != nil {
			fault = s.realism.fault(entry, match)
		}
		reply, err = s.call(r, match, body, upload, fault)
	}
	if err != nil {
		refusal := wire.AsError(err)
		reply = response{status: refusal.HTTP, body: refusal.Body(style)}
	}
	if entry.Method != "" && s.realism != nil {
		reply = s.realism.observe(entry, match, reply)
	}
	entry.Status, entry.Lost = reply.status, fault.LoseReply
	s.log.add(entry)
	respond(w, r, reply, fault)
}

// response is an answer, with a JSON body, media or neither.
type response struct {
	status int
	header http.Header
	body   tree.Object
	media  *cloud.Media
}

func readBody(w http.ResponseWriter, r *http.Request, upload bool) ([]byte, error) {
	if r.Body == nil {
		return nil, nil
	}
	limit := int64(maxBody)
	if upload {
		limit = maxUpload
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, wire.Errorf(http.StatusRequestEntityTooLarge, "The request is larger than the limit of %d MiB.", limit>>20)
	}
	if err != nil {
		return nil, wire.Errorf(http.StatusBadRequest, "The request could not be read: %v", err)
	}
	return body, nil
}

func (s *Server) call(r *http.Request, match *route.Match, body []byte, upload bool, fault Fault) (response, error) {
	req := cloud.Request{Match: match, Origin: "http://" + r.Host, Ignore: fault.IgnoreField, KeepWrite: fault.KeepWrite}
	if r.TLS != nil {
		req.Origin = "https://" + r.Host
	}
	var err error
	if req.Query, err = url.ParseQuery(r.URL.RawQuery); err != nil {
		return response{}, wire.Errorf(http.StatusBadRequest, "The query is malformed: %v", err)
	}
	if !upload {
		if req.Body, err = decodeBody(body); err != nil {
			return response{}, err
		}
	}
	if err := sleep(r.Context(), s.latency+fault.Delay); err != nil {
		return response{}, err
	}
	if len(fault.Edit) > 0 {
		if err := s.Edit(cmp.Or(fault.EditName, match.API.Name+"/"+match.Name()), fault.Edit); err != nil {
			return response{}, wire.Errorf(http.StatusBadRequest, "The injected edit failed: %v", err)
		}
	}
	if fault.FailOperation {
		req.Failure = fault.error()
	} else if fault.Status != 0 {
		return response{}, fault.error()
	}
	if upload {
		return s.upload(r, req, body)
	}
	return s.do(r.Context(), req)
}

func decodeBody(data []byte) (body tree.Object, err error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	if err := tree.Decode(data, &body); err != nil {
		return nil, wire.Errorf(http.StatusBadRequest, "Invalid JSON payload received. %v", err).With("INVALID_ARGUMENT", "parseError")
	}
	return body, nil
}

func (s *Server) do(ctx context.Context, req cloud.Request) (response, error) {
	reply, err := s.cloud.Do(req)
	if err == nil && reply.Wait > 0 {
		if err = sleep(ctx, min(reply.Wait, maxWait)); err == nil {
			reply, err = s.cloud.Do(req)
		}
	}
	if reply.Body == nil {
		return response{status: http.StatusNoContent}, err
	}
	return response{status: http.StatusOK, body: reply.Body, media: reply.Media}, err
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

func respond(w http.ResponseWriter, r *http.Request, reply response, fault Fault) {
	if fault.LoseReply {
		// A reply that stops short is lost to every client, and none resends unasked.
		w.Header().Set("Content-Length", "2")
		w.WriteHeader(http.StatusOK)
		return
	}
	if fault.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int((fault.RetryAfter+time.Second-1)/time.Second)))
	}
	maps.Copy(w.Header(), reply.header)
	switch {
	case reply.media != nil:
		serveMedia(w, r, reply)
	case reply.body == nil:
		w.WriteHeader(reply.status)
	default:
		writeJSON(w, reply.status, reply.body)
	}
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}
