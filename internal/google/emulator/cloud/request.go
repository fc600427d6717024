package cloud

import (
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// checkRequest checks a request against its method, and returns its canonical body.
func checkRequest(req Request) (tree.Object, error) {
	if err := checkPath(req.Match); err != nil {
		return nil, err
	}
	if err := checkQuery(req); err != nil {
		return nil, err
	}
	if req.Method.Request == "" {
		return tree.Object{}, nil
	}
	return req.API.Codec.Check(req.Method.Request, req.Body)
}

func checkPath(m *route.Match) error {
	for i, segment := range m.Template {
		if !route.IsVariable(segment) || i >= len(m.Segments) {
			continue
		}
		name := route.Variable(segment)
		if f := m.PathParams.Find(name); f != nil && !strings.Contains(m.Path, "{+"+name+"}") {
			if err := m.API.Codec.CheckPattern(name, f.Type.Pattern, m.Segments[i]); err != nil {
				return err
			}
		}
		if i == 0 || m.Kind != nil && m.Kind.Word == m.Template[i-1] {
			continue
		}
		if known := m.API.Rules.Scopes[m.Template[i-1]]; known != "" && !m.API.Codec.Matches(m.API.Rules.WithSets(known), m.Segments[i]) {
			return wire.Invalid(name, m.Segments[i], "Unknown "+name+".")
		}
	}
	return nil
}

func checkQuery(req Request) error {
	common := []string{"alt", "prettyPrint", "fields", "key", "quotaUser", "userIp", "access_token", "oauth_token", "callback", "uploadType", "upload_protocol"}
	for _, name := range tree.Keys(req.Query) {
		f := req.Method.Query.Find(name)
		if f == nil && (strings.HasPrefix(name, "$") || slices.Contains(common, name) || slices.Contains(req.API.Rules.FormerQuery, name)) {
			continue
		}
		if f == nil {
			return wire.Errorf(http.StatusBadRequest, "Invalid JSON payload received. Unknown name %q: Cannot bind query parameter.", name)
		}
		t := f.Type
		if t.Elem != nil {
			t = *t.Elem
		}
		for i, v := range req.Query[name] {
			if t.Kind == schema.Bool {
				v = strings.ToLower(v) // gcloud sends True
				req.Query[name][i] = v
			}
			if _, err := req.API.Codec.CheckScalar(t, v, name); err != nil {
				return err
			}
		}
	}
	return nil
}
