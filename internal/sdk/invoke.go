package sdk

import (
	"reflect"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// call is what makes a node a call of a data source. The node's args are the arguments, and the
// URNs of its provider and of what DependsOn names, which so reach whatever uses the result.
type call struct {
	token    string
	provider *Resource
	// sensitive holds the arguments that the provider knows to be secret.
	sensitive map[string]bool
}

// Invoke records a call of a data source, and points the tagged Outputs of the struct that typed points to at its result.
func (c *Context) Invoke(token string, args any, options *Options, typed any) error {
	n := &node{owner: c, site: callSite(3), call: &call{token: token, sensitive: secretArguments(args)}}
	n.args = []template{captureArgs(args)}
	var misfit *flaw
	_, n.call.provider, misfit = options.providersFor(wire.External, token)
	for _, f := range []*flaw{n.args[0].flaw, options.check(c, wire.External), misfit} {
		if f != nil {
			return c.report(n.callProblem(f.problem()))
		}
	}
	if f := c.addCall(n, options); f != nil {
		return c.report(n.callProblem(f.problem()))
	}
	bind(n, typed)
	return nil
}

func secretArguments(args any) map[string]bool {
	names := map[string]bool{}
	for field := range reflect.TypeOf(args).Elem().Fields() {
		names[field.Tag.Get("purlin")] = field.Tag.Get("secret") != ""
	}
	return names
}

func (c *Context) addCall(n *node, options *Options) *flaw {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return tooLate()
	}
	var waits []Output
	for _, other := range append(withDescendants(options.DependsOn, options.Parent), n.call.provider) {
		if other != nil && other.kind != wire.Component {
			waits = append(waits, other.URN())
		}
	}
	n.args = append(n.args, capture(waits))
	c.callbacks = append(c.callbacks, n) // it runs even if nothing uses its result
	return nil
}

func (n *node) callProblem(problem *wire.Problem) *wire.Problem {
	name := urn.ShortType(n.call.token)
	if problem.Field != "" {
		name += ": " + problem.Field
	}
	return &wire.Problem{Source: n.owner.source(n.site), Field: name, Cause: problem.Cause, Next: problem.Next}
}

// invoke sends a call, and reports whether it could.
func (l *loop) invoke(t *task) bool {
	n, args := t.node, t.node.args[0].fill(l.read)
	if args.flaw != nil {
		t.failed = true
		_ = l.ctx.report(n.callProblem(args.flaw.problem()))
		return false
	}
	l.calls, t.absent = append(l.calls, t), l.absences(args.gaps)
	request := &wire.Invoke{Call: len(l.calls), Token: n.call.token, Arguments: args.value.Fields()}
	if t.origins = l.originsOf(n); t.origins != nil {
		request.Dependencies = l.flatten(t.origins)
	}
	if n.call.provider != nil {
		request.Provider = &n.call.provider.position
	}
	// A provider marks what it derives from a sensitive argument. Any other secret may be in any result, in any encoding.
	for name, argument := range request.Arguments {
		if argument.HasSecret() && !n.call.sensitive[name] {
			t.cell.secret = true
		}
	}
	l.ctx.out.Send(wire.FromProgram{Invoke: request})
	return true
}

// takeAnswer stores the result of a call, and returns its task.
func (l *loop) takeAnswer(result *wire.Result) *task {
	t := l.calls[result.Call-1]
	t.failed = result.Failed
	t.cell.value = result.Outputs.Value()
	if result.Unknown {
		t.cell.value = value.Unknown()
	}
	t.cell = t.cell.secretIf(false)
	for _, problem := range result.Problems {
		for _, a := range t.absent {
			if a.Field == problem.Field {
				problem.Cause += "; it is unset because " + a.Output + " is absent"
			}
		}
		_ = l.ctx.report(t.node.callProblem(problem))
	}
	return t
}
