package secrets

import (
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/value"
)

// Mask stands for a secret wherever one would be shown.
const Mask = "[secret]"

// Scrubber removes the secrets that it has seen from text, in the forms in which a
// server or a program is likely to repeat them. One of under four bytes is removed
// wherever it is not part of a longer word. The zero value is ready, and it is safe
// for concurrent use.
type Scrubber struct {
	mu    sync.Mutex
	forms index
	// learned holds the secrets themselves, which a run meets many times each.
	learned map[string]bool
}

// NewScrubber returns a Scrubber that knows the secrets in the given objects.
func NewScrubber(objects ...value.Object) *Scrubber {
	s := new(Scrubber)
	for _, object := range objects {
		s.Learn(object.Value())
	}
	return s
}

// Learn notes the secrets in a tree.
func (s *Scrubber) Learn(tree value.Value) {
	if !tree.HasSecret() {
		return
	}
	secret, _ := texts(tree)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forms.add(Mask, true) // or else a second pass would garble the first one's masks
	if s.learned == nil {
		s.learned = map[string]bool{}
	}
	for _, text := range secret {
		if s.learned[text] {
			continue
		}
		s.learned[text] = true
		for _, form := range forms(text) {
			s.forms.add(form, true)
		}
		for _, form := range shortForms(text) {
			s.forms.add(form, false)
		}
		for _, form := range binaryForms(text) {
			s.forms.add(form, true)
		}
	}
}

// Scrub returns text with every known secret masked.
func (s *Scrubber) Scrub(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.forms.isEmpty() {
		return text
	}
	var scrubbed strings.Builder
	for at := 0; at < len(text); {
		if n := s.forms.longestAt(text, at); n > 0 {
			scrubbed.WriteString(Mask)
			at += n
		} else {
			scrubbed.WriteByte(text[at])
			at++
		}
	}
	return scrubbed.String()
}
