package sdk

import (
	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// Document is an object of a manifest, as plain Go values.
type Document struct {
	Source  string
	Content map[string]any
}

// Parse has the engine read the manifests of a component. Its errors fail the run.
// With unseen, their bulk may stay in the engine: see wire.Parse.
func (r *Resource) Parse(files []string, text string, unseen bool) ([]Document, error) {
	return r.parse(&wire.Parse{Files: files, Text: []byte(text), TextName: r.place() + " Text", Unseen: unseen})
}

// Kustomize is Parse for what Kustomize builds from a folder.
func (r *Resource) Kustomize(folder string, unseen bool) ([]Document, error) {
	return r.parse(&wire.Parse{Kustomization: folder, Unseen: unseen})
}

func (r *Resource) parse(request *wire.Parse) ([]Document, error) {
	c := r.node.owner
	request.Dir = c.dir
	found, err := c.ask(&request.Call, wire.FromProgram{Parse: request})
	if err != nil {
		return nil, r.Fail("", err.Error(), "")
	}
	for _, p := range found.Problems {
		err = r.Fail(p.Source, p.Cause, p.Next)
	}
	documents := make([]Document, len(found.Documents))
	for i, d := range found.Documents {
		content, _ := untyped(d.Object.Value()).(map[string]any)
		documents[i] = Document{Source: d.Source, Content: content}
		found.Documents[i].Object = nil // or every object would be held twice
	}
	return documents, err
}

// Fail fails the run with a problem of r. An empty source stands for r's own.
func (r *Resource) Fail(source, cause, next string) error {
	problem := r.problem(&flaw{cause: cause, next: next})
	if source != "" {
		problem.Source = source
	}
	return r.node.owner.report(problem)
}

// FailAtCaller is Fail at the place that called the function that calls it.
func (r *Resource) FailAtCaller(cause, next string) error {
	return r.Fail(r.node.owner.source(callSite(2)), cause, next)
}

// Transform runs the user's hook for a document. An error or a panic fails the run.
func (r *Resource) Transform(d Document, hook func() error) error {
	err := r.node.owner.guard(hook)
	if err == nil {
		return nil
	}
	if _, isNew := r.node.owner.describe(err); !isNew {
		return err
	}
	return r.Fail(d.Source, "Transform: "+err.Error(), "")
}

// Literal returns the text of a plain string or of a literal Input, and whether v is one.
func Literal(v any) (string, bool) {
	tree := capture(v).tree
	if tree.Kind() != value.KindString {
		return "", false
	}
	return tree.Text(), true
}
