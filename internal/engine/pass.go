package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// runner runs the user's program, once for each pass.
type runner struct {
	program        goal.Program
	project, stack string
	config         func() (value.Object, error)
	advise         func(*diag.Error) string

	control    *control
	events     *events
	scrubber   *secrets.Scrubber
	providers  *providers
	finder     *finder
	expansions *expansions
	answers    answers
}

// handler is what a pass is for: planning, applying, or learning credentials.
type handler interface {
	// expectStream is called first if the program does not list its resources ahead.
	// It returns those that must come, which then stand for the list.
	expectStream(*stream) []urn.URN
	// declare sees the list of resources, and may refuse the program.
	declare([]urn.URN) error
	// waitsFor names what a goal must wait for besides its dependencies. Only an apply may name any.
	waitsFor(urn.URN) []urn.URN
	// handle answers one goal. It is called concurrently.
	handle(goal.Goal) (goal.Result, error)
	// isUnready reports whether a data source that depends on a resource cannot be read in this pass.
	isUnready(urn.URN) bool
	// checkSettings sees, at the end, which of the stack's settings the program read.
	checkSettings(config value.Object, use goal.SettingUse) error
}

// pass is one run of the program. It is the program's goal.Monitor.
type pass struct {
	runner  *runner
	handler handler
	preview bool

	workers  *pool
	gate     *gate[urn.URN]
	failures failures
	over     atomic.Bool
	printed  heldLines
	lookedUp lookedUp
	// finished is set once the program has run to its end, and so has told of all its secrets.
	finished bool
	// heard and answered count the goals.
	heard, answered atomic.Int64

	mu      sync.Mutex
	refusal error // of the program as a whole
	// unseen holds the declared resources that have not yet been heard of.
	unseen map[urn.URN]bool
	// sources holds where each registered resource was declared.
	sources map[urn.URN]string
	// stream is nil for a program that lists its resources ahead.
	stream   *stream
	exports  value.Object
	settings goal.SettingUse
}

func (r *runner) newApply(h handler) *pass {
	return &pass{
		runner: r, handler: h, workers: r.control.newPool(), gate: newGate[urn.URN](), sources: map[urn.URN]string{},
		failures: failures{advise: r.advise},
	}
}

func (r *runner) newPreview(h handler) *pass {
	p := r.newApply(h)
	p.preview = true
	return p
}

// run runs the program, and returns once all its steps have ended.
func (p *pass) run() error {
	r := p.runner
	config, err := r.config()
	if err != nil {
		return err
	}
	ctx := r.control.writeCtx
	if p.preview {
		ctx = r.control.askCtx
	}
	err = r.program.Run(ctx, goal.Info{Project: r.project, Stack: r.stack, Preview: p.preview, Config: config}, p)
	p.over.Store(true)
	p.stream.close()
	p.workers.wait()
	p.finished = err == nil && !p.failures.happened()
	if !r.control.stopped() {
		err = errors.Join(err, p.handler.checkSettings(config, p.settings))
	}
	return p.verdict(err)
}

// verdict returns the error of the pass, given that of the program.
func (p *pass) verdict(err error) error {
	switch {
	case p.refusal != nil:
		return p.refusal
	case p.runner.control.stopped() && (p.preview || p.failures.happened()):
		return errors.Join(p.failures.join(), ErrInterrupted)
	case p.stream.defers() && !p.failures.caused():
		return errDeferred // a fault of the program's own shows again in the next plan
	case err != nil || p.failures.happened():
		return errors.Join(p.failures.join(), p.located(err), errNotRun)
	case p.stream != nil && len(p.unseen) > 0:
		return diag.About(slices.Min(slices.Collect(maps.Keys(p.unseen))), "", plan.Deviation("", errNoLongerDeclared))
	case p.unseen == nil || len(p.unseen) > 0:
		return errors.New("the program ended before it had declared all its resources")
	}
	return nil
}

// located adds the declaration's place to each error of the program's that names only a resource.
func (p *pass) located(err error) error {
	problems := diag.Split(err)
	for i, problem := range problems {
		if e, ok := problem.(*diag.Error); ok && e.Source == "" { //nolint:errorlint // a wrapped one must keep its wrapper's words
			placed := *e
			placed.Source = p.sources[e.Resource]
			problems[i] = &placed
		}
	}
	return errors.Join(problems...)
}

func (p *pass) Declare(resources []urn.URN) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unseen = make(map[urn.URN]bool, len(resources))
	for _, u := range resources {
		if p.unseen[u] {
			p.refusal = &diag.Error{Resource: u, Cause: errors.New("it is declared twice"), Next: "give one of the two another name"}
			return p.refusal
		}
		p.unseen[u] = true
	}
	p.refusal = p.handler.declare(resources)
	return p.refusal
}

func (p *pass) Stream() {
	p.runner.expansions.streamed.Store(true)
	p.stream = newStream(p.gate, p.failures.happened)
	_ = p.Declare(p.handler.expectStream(p.stream)) // it is kept as the refusal
}

// expected reports whether u was declared and is heard of for the first time.
func (p *pass) expected(u urn.URN) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	expected := p.unseen[u]
	if p.stream != nil {
		expected = p.stream.hear(u)
	}
	delete(p.unseen, u)
	return expected && p.refusal == nil
}

// refuses fails the pass with err, unless that is nil. It also reports a refusal that came earlier.
func (p *pass) refuses(err error, source string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.refusal == nil {
		p.refusal = diag.About("", source, err)
	}
	return p.refusal != nil
}

func (p *pass) Register(g goal.Goal, reply func(goal.Result)) {
	if p.refuses(p.lookedUp.checkName("a "+urn.ShortType(g.URN.Type()), g.URN.Name()), g.Source) {
		reply(goal.Result{Failed: true})
		return
	}
	if !p.expected(g.URN) {
		p.failures.add(g.URN, g.Source, &diag.Error{
			Cause: errors.New("the program registered it twice, or without declaring it"),
			Next:  "give each resource a name of its own",
		})
		reply(goal.Result{Failed: true})
		return
	}
	p.heard.Add(1)
	p.mu.Lock()
	p.sources[g.URN] = g.Source
	p.mu.Unlock()
	p.runner.scrubber.Learn(g.Inputs.Value())
	defer p.stream.busy()()
	p.gate.after(p.handler.waitsFor(g.URN), func(ready bool) {
		idle := p.stream.busy()
		p.workers.add(g.URN.Type(), func() {
			defer idle()
			reply(p.take(g, ready))
			p.answered.Add(1)
		})
	})
}

// take runs a goal's step, if all that it waited for has succeeded, and lets its followers go.
func (p *pass) take(g goal.Goal, ready bool) goal.Result {
	result, err := goal.Result{}, errNotRun
	if ready && !p.over.Load() && !p.runner.control.halted() {
		result, err = p.answer(g)
		result.Outputs = provider.WithoutFingerprints(result.Outputs, g.Inputs)
	}
	switch {
	case errors.Is(err, errUnexpanded):
		p.runner.expansions.putOff(g.URN)
		result = goal.Result{Failed: true}
	case errors.Is(err, errDeferred), !ready && p.stream.defers():
		p.stream.putOff(g.URN)
		result = goal.Result{Failed: true, Deferred: true}
	case err != nil:
		p.failures.add(g.URN, g.Source, withAbsences(err, g.Absent))
		result = goal.Result{Failed: true}
	}
	if !p.preview {
		p.gate.end(g.URN, err == nil)
	}
	return result
}

func (p *pass) Abandon(u urn.URN) {
	if !p.expected(u) {
		return
	}
	if p.runner.expansions.anyPutOff() && !p.failures.happened() {
		p.runner.expansions.putOff(u)
	} else {
		p.failures.add(u, "", errNotRun)
	}
	p.gate.end(u, false)
}

func (p *pass) Lookup(ctx context.Context, token, id string, settings value.Object) (value.Object, error) {
	if token == goal.Expansion {
		return p.runner.expansions.contents(urn.URN(id)), nil
	}
	if settings.Value().HasUnknown() {
		return nil, &diag.Error{
			Cause: errors.New("its provider has a secret setting that cannot be decrypted"),
			Next:  "bring the stack's key or passphrase here",
		}
	}
	through, err := p.runner.providers.forLookup(token, settings)
	if err != nil {
		return nil, err
	}
	request := provider.LookupRequest{URN: urn.New(p.runner.stack, p.runner.project, "", token, id), ID: id}
	object, err := p.runner.finder.findWithin(ctx, through, request)
	if err != nil {
		return nil, p.runner.scrubber.ScrubError(err)
	}
	if token != goal.StackOutput { // the program gets that one as an Output, mark and all
		p.Follow(object.Outputs.Value())
	}
	return object.Outputs, nil
}

func (p *pass) Export(outputs value.Object) {
	if !p.lookedUp.IsEmpty() {
		outputs = p.lookedUp.markExports(outputs)
		for name := range outputs {
			p.refuses(p.lookedUp.checkName("an export", name), "")
		}
	}
	p.runner.scrubber.Learn(outputs.Value())
	p.mu.Lock()
	defer p.mu.Unlock()
	p.exports = outputs
}

func (p *pass) Conceal(secrets value.Value) { p.runner.scrubber.Learn(secrets) }

func (p *pass) Follow(secrets value.Value) {
	p.runner.scrubber.Learn(p.lookedUp.Follow(secrets, p.runner.project, p.runner.stack))
}

func (p *pass) Settings(use goal.SettingUse) { p.settings = use }

func (p *pass) Print(line string) { p.printed.add(line) }
