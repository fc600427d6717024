package quirks

import (
	"reflect"
	"slices"
	"testing"

	"github.com/purlin-iac/purlin/internal/textfile"
)

type checkedSection = section[block[typeFacts], block[objectFacts], Collection]

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func decoded(t *testing.T, text string) (whole checked) {
	t.Helper()
	if err := textfile.DecodeYAML("api.yaml", []byte(text), &whole); err != nil {
		t.Fatal(err)
	}
	return whole
}

func TestEveryBuiltInRuleHasEvidence(t *testing.T) {
	for api, whole := range builtInDocuments(t) {
		if names := withoutEvidence(whole); len(names) > 0 {
			t.Errorf("%s.yaml gives no evidence for %v", api, names)
		}
	}
}

func TestARuleWithoutEvidenceIsFound(t *testing.T) {
	got := withoutEvidence(decoded(t, `
all: {forget: true}
types:
  A: {evidence: recording, secret: [a], also: [{replace: [b]}]}
  Fine: {also: [{evidence: terraform google_fine, replace: [b]}]}
objects: {B: {evidence: hearsay, not: {secret: [a]}}}
versions: {v1: {collections: {c: {id: body}}}}
holdings: {data: [A]}`))
	if want := []string{"A", "B", "all", "c", "holdings"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func withoutEvidence(whole checked) (names []string) {
	lacks := map[string]bool{"holdings": !isKnown(whole.Holdings.Evidence) && !reflect.ValueOf(whole.Holdings).IsZero()}
	note := func(name string, lacking bool) { lacks[name] = lacks[name] || lacking }
	for _, s := range whole.everySection() {
		note("all", lacksEvidence(s.All))
		for name, b := range s.Types {
			note(name, lacksEvidence(b))
		}
		for name, b := range s.Objects {
			note(name, lacksEvidence(b))
		}
		for name, c := range s.Collections {
			note(name, !isKnown(c.Evidence))
		}
	}
	for name, lacking := range lacks {
		if lacking {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func isKnown(e Evidence) bool {
	return slices.Contains([]string{"discovery", "recording", "terraform", "judgment"}, e.Source())
}

func lacksEvidence[F any](b block[F]) bool {
	hasRules := b.Not != nil || !reflect.ValueOf(b.Facts).IsZero()
	return hasRules && !isKnown(b.Evidence) || slices.ContainsFunc(b.Also, lacksEvidence)
}
