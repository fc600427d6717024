package sweep

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// readMethod returns the method that really shows a type, or "" if none does.
func readMethod(r *schema.Resource) string {
	switch {
	case r.REST.Part != nil:
		return r.REST.Part.Read.Method
	case r.Lifecycle == schema.Listed:
		return r.REST.List
	}
	return r.REST.Get
}

// pickOut returns a resource from the reply that shows it among others, or null. It goes by the text of ids alone.
func pickOut(m *made, reply value.Value) value.Value {
	part := m.resource.REST.Part
	if m.resource.Lifecycle == schema.Listed {
		for _, list := range reply.Fields() {
			if found := holding(list.Items(), m.id[strings.LastIndex(m.id, "/"):][1:]+`"`); !found.IsNull() {
				return found
			}
		}
		return value.Value{}
	}
	if part == nil {
		return reply
	}
	candidates := []value.Value{reply}
	if part.In != "" {
		candidates = at(reply, part.In).Items()
	}
	found := holding(candidates, keyTexts(m)...)
	if part.Under != "" {
		found = found.Get(part.Under)
	}
	for field, path := range part.Shown {
		found = found.With(value.Keys(field), at(found, path))
	}
	return found
}

func at(v value.Value, dotted string) value.Value { return v.Get(strings.Split(dotted, ".")...) }

// keyTexts returns the last segment of each value that identifies a part. A project's number is not among the inputs.
func keyTexts(m *made) (texts []string) {
	for _, template := range m.resource.REST.Part.Key {
		last := template[strings.LastIndex(template, "/")+1:]
		if variable := strings.Trim(last, "{}"); variable == "$id" {
			last = m.id
		} else if isVariable(last) {
			last = cmp.Or(m.inputs[variable].Text(), "projects")
		}
		texts = append(texts, last[strings.LastIndex(last, "/")+1:])
	}
	return texts
}

func holding(candidates []value.Value, texts ...string) value.Value {
	for _, candidate := range candidates {
		if !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(string(candidate.JSON()), text) }) {
			return candidate
		}
	}
	return value.Value{}
}

// post makes something in another API.
func (w *world) post(path string, body any) error {
	sent, err := value.FromAny(body)
	if err != nil {
		return err
	}
	reply := httptest.NewRecorder()
	w.send(reply, call{Request: httptest.NewRequest(http.MethodPost, path, nil), body: sent.JSON()})
	if reply.Code != http.StatusOK {
		return fmt.Errorf("POST %s: %s", path, reply.Body)
	}
	return nil
}

// generatedTwice is the whole life of a type that no call reads: a second create must return the same.
func (w *world) generatedTwice(r *schema.Resource) outcome {
	var emails []string
	for range 2 {
		m, err := w.create(r)
		if err != nil {
			return outcome{failed: "create", err: err}
		}
		emails = append(emails, m.Object.Outputs["email"].Text())
		if err := m.Destroy(w.t.Context()); err != nil {
			return outcome{failed: "delete", err: err}
		}
	}
	if emails[0] == "" || emails[0] != emails[1] {
		return outcome{failed: "create", err: fmt.Errorf("two creates gave %q", emails)}
	}
	return outcome{notes: []string{"cannot be read"}}
}
