package emulator

import (
	"encoding/json"
	"net/http"
	"path"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// ControlPath starts the URLs that inspect and steer the emulator. No host is named so.
const ControlPath = "/_emulator/"

func (s *Server) newControl() http.Handler {
	mux := http.NewServeMux()
	handle := func(verb, name string, serve func(*http.Request) (any, error)) {
		mux.HandleFunc(verb+" "+ControlPath+name, func(w http.ResponseWriter, r *http.Request) {
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			switch reply, err := serve(r); {
			case err != nil:
				refusal := wire.AsError(err)
				writeJSON(w, refusal.HTTP, refusal.Body(wire.Both))
			case reply == nil:
				w.WriteHeader(http.StatusNoContent)
			default:
				writeJSON(w, http.StatusOK, reply)
			}
		})
	}
	handle("GET", "objects", func(*http.Request) (any, error) {
		objects, err := s.Objects()
		return append([]Object{}, objects...), err
	})
	handle("PATCH", "objects/{name...}", func(r *http.Request) (any, error) {
		var fields map[string]any
		if err := decodeControl(r, &fields); err != nil {
			return nil, err
		}
		return nil, s.Edit(r.PathValue("name"), fields)
	})
	handle("DELETE", "objects/{name...}", func(r *http.Request) (any, error) { return nil, s.Remove(r.PathValue("name")) })
	handle("PUT", "disabled/{service}", func(r *http.Request) (any, error) { return nil, s.StartDisabled(r.PathValue("service")) })
	handle("GET", "requests", func(*http.Request) (any, error) { return s.Requests(), nil })
	handle("DELETE", "requests", func(*http.Request) (any, error) { s.ClearRequests(); return nil, nil })
	handle("GET", "faults", func(*http.Request) (any, error) { return s.Faults(), nil })
	handle("DELETE", "faults", func(*http.Request) (any, error) { s.ClearFaults(); return nil, nil })
	handle("POST", "faults", func(r *http.Request) (any, error) { return nil, s.injectSent(r) })
	return mux
}

func (s *Server) injectSent(r *http.Request) error {
	var sent struct {
		Fault
		RetryAfter duration `json:"retryAfter"`
		Delay      duration `json:"delay"`
	}
	if err := decodeControl(r, &sent); err != nil {
		return err
	}
	if _, err := path.Match(sent.Method, ""); err != nil || sent.Method == "" {
		return wire.Invalid("method", sent.Method, "Give a method's id, such as compute.reservations.insert.")
	}
	if sent.Status != 0 && (sent.Status < 400 || sent.Status > 599) {
		return wire.Invalid("status", sent.Status, "Must be between 400 and 599.")
	}
	sent.Fault.RetryAfter, sent.Fault.Delay = time.Duration(sent.RetryAfter), time.Duration(sent.Delay)
	s.Inject(sent.Fault)
	return nil
}

func decodeControl[T any](r *http.Request, into *T) error {
	d := json.NewDecoder(r.Body)
	d.DisallowUnknownFields()
	d.UseNumber()
	if err := d.Decode(into); err != nil {
		return wire.Errorf(http.StatusBadRequest, "The body is not what %s takes: %v", r.URL.Path, err)
	}
	return nil
}

// duration reads "2s", or nanoseconds as a marshalled Fault has them.
type duration time.Duration

func (d *duration) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data) + "ns"
	}
	parsed, err := time.ParseDuration(text)
	*d = duration(parsed)
	return err
}
