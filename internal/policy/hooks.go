package policy

import (
	"strings"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
)

// chartHooks is the type of the one resource that holds all of a chart's hooks.
const chartHooks = "kubernetes:helm:Hooks"

// hooksOf returns a subject for each object that a chart makes as a hook. Those reach
// the cluster like any other, so a rule about Jobs must see a hook that is a Job.
func hooksOf(holder plan.Subject) (hooks []plan.Subject) {
	u, action := holder.Step.URN, holder.Step.Action
	if u.Type() != chartHooks || action == plan.Delete {
		return nil
	}
	if action != plan.Same {
		action = plan.Create // a hook is made anew each time that it runs
	}
	list := holder.Inputs.Get("hooks")
	for _, hook := range list.Items() {
		module := hook.Get("apiVersion").Text()
		if !strings.Contains(module, "/") {
			module = "core/" + module
		}
		token := "kubernetes:" + module + ":" + hook.Get("kind").Text()
		name := hook.Get("metadata", "name").Text()
		step := &plan.Step{Goal: goal.Goal{URN: urn.New(u.Stack(), u.Project(), "", token, name), Kind: goal.Managed}, Action: action}
		subject := plan.Subject{Step: step, Inputs: hook.SecretIf(list.IsSecret())}
		if action == plan.Same {
			subject.Before = &provider.Object{Inputs: hook.Fields()}
		}
		hooks = append(hooks, subject)
	}
	return hooks
}
