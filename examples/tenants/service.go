package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"regexp"

	"github.com/purlin-iac/purlin/auto"
)

var errLosesData = errors.New("the change would lose the tenant's data")

// service keeps one stack for each tenant.
type service struct{ project auto.Project }

func (s service) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /tenants", func(w http.ResponseWriter, r *http.Request) {
		names, err := s.project.Stacks(r.Context())
		reply(w, append([]string{}, names...), err)
	})
	mux.Handle("PUT /tenants/{name}", s.withStack(put))
	mux.Handle("GET /tenants/{name}", s.withStack(get))
	mux.Handle("DELETE /tenants/{name}", s.withStack(remove))
	return mux
}

func (s service) withStack(act func(*http.Request, auto.Stack) (map[string]auto.Value, error)) http.HandlerFunc {
	// Stricter than a stack's name, since it becomes a label too.
	validName := regexp.MustCompile(`^[a-z][a-z0-9-]{0,39}$`)
	return func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		if !validName.MatchString(name) {
			http.Error(w, "a tenant's name is a letter and up to 39 more lower-case letters, digits and hyphens", http.StatusBadRequest)
			return
		}
		outputs, err := act(r, auto.Stack{Project: s.project, Name: name, Program: tenant})
		reply(w, outputs, err)
	}
}

func put(r *http.Request, stack auto.Stack) (map[string]auto.Value, error) {
	stack.Config = map[string]string{"location": cmp.Or(r.URL.Query().Get("location"), "US")}
	result, err := stack.Up(r.Context(), auto.Options{Approve: keepData, Events: logFor(stack)})
	return result.Outputs, err
}

func get(r *http.Request, stack auto.Stack) (map[string]auto.Value, error) {
	return stack.Outputs(r.Context())
}

func remove(r *http.Request, stack auto.Stack) (map[string]auto.Value, error) {
	result, err := stack.Destroy(r.Context(), auto.Options{Events: logFor(stack)})
	if err != nil {
		return nil, err
	}
	return result.Outputs, stack.Remove(r.Context())
}

func keepData(plan *auto.Plan) error {
	if plan.Summary.Replace+plan.Summary.Delete > 0 {
		return errLosesData
	}
	return nil
}

func logFor(stack auto.Stack) func(auto.Event) {
	return func(e auto.Event) {
		slog.Info(string(e.Type), "tenant", stack.Name, "action", e.Action, "resource", e.URN.Name(), "message", e.Message)
	}
}

// reply writes body as JSON, in which an auto.Value masks its secrets.
func reply(w http.ResponseWriter, body any, err error) {
	switch {
	case errors.Is(err, auto.ErrNoStack):
		http.Error(w, "there is no such tenant", http.StatusNotFound)
	case errors.Is(err, errLosesData):
		http.Error(w, errLosesData.Error(), http.StatusConflict)
	case err != nil:
		slog.Error("request failed", "error", err)
		http.Error(w, "the request failed; the service's log says why", http.StatusInternalServerError)
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(body) // the client may have left
	}
}
