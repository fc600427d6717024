package program

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

const (
	hello      = `{"hello":{"version":1}}` + "\n"
	declareTwo = hello + `{"declare":{"urns":["urn:pulumi:s::p::t::a","urn:pulumi:s::p::t::b"]}}` + "\n"
	registerA  = `{"register":{"resource":0,"kind":"managed","inputs":{"k":{"$secret":1}},"reads":["k"]}}` + "\n"
	done       = `{"done":{"exports":{"x":1}}}` + "\n"
	// Projects keep their runtime, so this exchange must work with every later engine.
	firstVersion = declareTwo + registerA + `{"register":{"resource":1,"kind":"external","id":"i","dependencies":[0],"novel":1}}` + "\n" + done
)

// prompt answers before Register returns, as a recorded exchange does not wait.
type prompt struct{ *recorder }

func (p prompt) Register(g goal.Goal, reply func(goal.Result)) {
	p.goals[g.URN.Name()] = g
	reply(goal.Result{Outputs: g.Inputs})
}

func replay(t *testing.T, messages string, out io.Writer) (*recorder, error) {
	r := &recorder{}
	s := newSession(prompt{r}, out)
	defer s.out.Close()
	defer s.export()
	return r, s.serve(t.Context(), goal.Info{Project: "p", Stack: "s"}, strings.NewReader(messages))
}

func TestFirstVersionOfTheProtocol(t *testing.T) {
	var replies strings.Builder
	r, err := replay(t, firstVersion, &replies)
	const want = `{"start":{"project":"p","stack":"s"}}
{"result":{"resource":0,"id":null,"outputs":{"k":{"$secret":1}}}}
{"result":{"resource":1,"id":null}}
`
	if err != nil || replies.String() != want || names(r.goals["b"].Dependencies) != "a" || r.exports["x"].Text() != "1" {
		t.Errorf("got %v, %+v and\n%s", err, r, &replies)
	}
}

var badExchanges = map[string]string{
	`{"hello":{"version":2}}` + "\n": "runtime is newer than this purlin",
	done:                             "did not state its version",
	"garbage\n":                      "broke Purlin's protocol",
	hello + `{"done":{`:              "ended before it had finished",
	hello + done:                     "finished before its resources had",
	hello + registerA:                "never declared",
	hello + `{"done":{"problems":[null]}}` + "\n":                                 "a problem is empty",
	hello + `{"declare":{"urns":["x"]}}` + "\n":                                   "not a URN",
	declareTwo + registerA + done:                                                 "finished before its resources had",
	declareTwo + registerA + registerA:                                            "registered twice",
	declareTwo + `{"abandon":-1}` + "\n":                                          "out of turn",
	declareTwo + `{"register":{"resource":0,"kind":"managed","parent":1}}` + "\n": "before one that it waits for",
	declareTwo + `{"register":{"resource":0,"kind":"other"}}` + "\n":              "not a kind",
}

func TestBadExchanges(t *testing.T) {
	for messages, want := range badExchanges {
		_, err := replay(t, messages, io.Discard)
		wantError(t, err, want)
	}
}

func TestMessageSizeIsBounded(t *testing.T) {
	reader := wire.NewReader(strings.NewReader(hello+strings.Repeat(" ", 1<<20)+hello), 1<<20)
	if err := reader.Read(new(wire.FromProgram)); err != nil {
		t.Fatal(err)
	}
	wantError(t, reader.Read(new(wire.FromProgram)), "over the limit of 1 MiB")
}

func TestRefusedDeclarationEndsTheProgram(t *testing.T) {
	r := &recorder{refusal: errors.New("refused")}
	err := Inline(func(ctx *purlin.Context) error { widget(ctx, "w", nil); return nil }).Run(t.Context(), testInfo(t), r)
	if !errors.Is(err, r.refusal) || len(r.goals) > 0 {
		t.Errorf("got %v and %d goals", err, len(r.goals))
	}
}

func FuzzSession(f *testing.F) {
	f.Add(firstVersion)
	f.Add(hello + `{"lookup":{"call":1,"token":"t","id":"i","settings":{}}}` + "\n")
	for messages := range badExchanges {
		f.Add(messages)
	}
	f.Fuzz(func(t *testing.T, messages string) {
		r, err := replay(t, messages, io.Discard)
		if err != nil && r.exports != nil {
			t.Errorf("exported in spite of %v", err)
		}
		for _, g := range r.goals {
			for _, u := range append(g.Dependencies, g.URN) {
				if !slices.Contains(r.declared, u) {
					t.Errorf("%s was never declared", u)
				}
			}
		}
	})
}
