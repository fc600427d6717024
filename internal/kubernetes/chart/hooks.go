package chart

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// What a revision does. A takeover that changes nothing runs no hook.
const (
	install  = "install"
	upgrade  = "upgrade"
	takeover = "takeover"
)

// Helm's delete policies.
const (
	beforeCreation = "before-hook-creation"
	onSuccess      = "hook-succeeded"
	onFailure      = "hook-failed"
)

// eventsOf lists the events that each phase runs. Deletion goes backwards, so "pre" is the last to go.
var eventsOf = map[string][]string{
	"pre":  {"pre-install", "pre-upgrade", "post-delete"},
	"post": {"post-install", "post-upgrade", "pre-delete"},
}

// kindOrder is the order in which Helm takes kinds, which settles that of hooks with one weight and name. Others follow.
var kindOrder = strings.Fields(`PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget
	ServiceAccount Secret ConfigMap StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition ClusterRole
	ClusterRoleBinding Role RoleBinding Service DaemonSet Pod ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler
	StatefulSet Job CronJob IngressClass Ingress APIService MutatingWebhookConfiguration ValidatingWebhookConfiguration`)

// object is one that a chart has rendered.
type object value.Object

func (o object) get(keys ...string) value.Value { return value.Object(o).Get(keys...) }
func (o object) kind() string                   { return o["kind"].Text() }
func (o object) name() string                   { return o.get("metadata", "name").Text() }
func (o object) namespace() string              { return o.get("metadata", "namespace").Text() }

func (o object) label() string {
	if o.name() == "" {
		return "a " + o.kind() + " with a random name"
	}
	return fmt.Sprintf("%s %q", o.kind(), o.name())
}

func (o object) token() string {
	apiVersion := o["apiVersion"].Text()
	if !strings.Contains(apiVersion, "/") {
		apiVersion = "core/" + apiVersion
	}
	return "kubernetes:" + apiVersion + ":" + o.kind()
}

func (o object) group() string { return address.Address{APIVersion: o["apiVersion"].Text()}.Group() }

// runsToEnd reports whether Helm waits for the object when it is a hook.
func (o object) runsToEnd() bool {
	return o.token() == "kubernetes:batch/v1:Job" || o.token() == "kubernetes:core/v1:Pod"
}

// expires reports whether the cluster deletes the object once it has ended.
func (o object) expires() bool { return !o.get("spec", "ttlSecondsAfterFinished").IsNull() }

// listed returns the words of an annotation that separates them by commas.
func (o object) listed(annotation string) []string {
	text := strings.ToLower(meta.Annotation(value.Object(o), annotation).Text())
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' || r == '\n' || r == '\t' })
}

func (o object) runsAt(events ...string) bool {
	return slices.ContainsFunc(o.listed("helm.sh/hook"), func(event string) bool { return slices.Contains(events, event) })
}

// weight is 0 for what is no number, as in Helm.
func (o object) weight() int {
	weight, _ := strconv.Atoi(meta.Annotation(value.Object(o), "helm.sh/hook-weight").Text())
	return weight
}

// isDeleted reports whether a hook has a delete policy. Helm never deletes a CRD, since its objects would go too.
func (o object) isDeleted(policy string) bool {
	policies := o.listed("helm.sh/hook-delete-policy")
	if len(policies) == 0 {
		policies = []string{beforeCreation}
	}
	return slices.Contains(policies, policy) && !quirks.Of(o.group(), o.kind()).Defines
}

func (o object) rank() int {
	if i := slices.Index(kindOrder, o.kind()); i >= 0 {
		return i
	}
	return len(kindOrder)
}

// checkHooks keeps the hooks of the inputs' phase.
func checkHooks(inputs value.Object) (value.Object, error) {
	var hooks []value.Value
	for _, hook := range inputs["hooks"].Items() {
		if err := meta.CheckDirectives(hook.Fields()); err != nil {
			return nil, fmt.Errorf("the hook %s: %w", object(hook.Fields()).label(), err)
		}
		if object(hook.Fields()).runsAt(eventsOf[inputs["phase"].Text()]...) {
			hooks = append(hooks, hook)
		}
	}
	inputs = inputs.Clone()
	inputs["hooks"] = value.List(hooks...)
	return inputs, nil
}

// due returns the event of a mutation or its plan, and that event's hooks in the order in which they run.
func due(old, next *provider.Object) (event string, hooks []object) {
	inputs := cmp.Or(next, old).Inputs
	phase := inputs["phase"].Text()
	event = phase + "-" + inputs["event"].Text()
	if next == nil {
		event = map[string]string{"pre": "post-delete", "post": "pre-delete"}[phase]
	}
	for _, hook := range inputs["hooks"].Items() {
		if object(hook.Fields()).runsAt(event) {
			hooks = append(hooks, object(hook.Fields()))
		}
	}
	slices.SortStableFunc(hooks, func(a, b object) int {
		return cmp.Or(cmp.Compare(a.weight(), b.weight()), cmp.Compare(a.name(), b.name()), cmp.Compare(a.rank(), b.rank()))
	})
	return event, hooks
}

// planHooks names the hooks that will run, and the data that goes when one is made anew.
func (p *Provider) planHooks(ctx context.Context, request provider.PlanRequest, plan *provider.Plan) error {
	event, hooks := due(request.Old, request.New)
	var labels, lost []string
	for _, hook := range hooks {
		labels = append(labels, hook.label())
		holds := quirks.Of(hook.group(), hook.kind()).Holds
		mayLose := holds == quirks.HoldsData || holds == quirks.HoldsContents
		if !mayLose || !hook.isDeleted(beforeCreation) || request.Effort == provider.ChangesOnly {
			continue
		}
		_, live, err := p.peek(ctx, hook, hook.namespace())
		if err != nil {
			return &diag.Error{Cause: fmt.Errorf("the hook %s: %w", hook.label(), err), Next: "mend the cause and run again"}
		}
		if !live.IsNull() {
			lost = append(lost, hook.label())
		}
	}
	if len(labels) > 0 {
		plan.Warnings = []string{fmt.Sprintf("runs the %s hooks: %s", event, strings.Join(labels, ", "))}
	}
	if len(lost) > 0 {
		plan.Destroys = "the data of " + strings.Join(lost, " and ") + ", which is a hook and so is made anew"
	}
	return nil
}

// peek returns the address of a rendered object, and what is there now. Nothing is, if its kind is yet to be defined.
func (p *Provider) peek(ctx context.Context, o object, namespace string) (addr address.Address, live value.Value, err error) {
	client, err := p.Access().Cluster().Client(ctx)
	if err != nil {
		return addr, live, err
	}
	addr, _ = p.Access().Address(ctx, o.token(), cmp.Or(o.namespace(), namespace), o.name()) // its own step reports a bad kind
	if addr.ID() == "" {
		return addr, live, nil
	}
	live, err = applier.Applier{Client: client, Addr: addr}.Get(ctx)
	if kubeapi.Status(err).NotFound() {
		err = nil
	}
	return addr, live, err
}

// namespaceUID returns that of a release's namespace, which is empty if there is none. Not everyone may read it.
func namespaceUID(ctx context.Context, client *kubeapi.Client, inputs value.Object) (uid string, known bool) {
	live, err := applier.Fetch(ctx, client, address.Address{Namespace: inputs["namespace"].Text()}.NamespaceAddress())
	return meta.UID(live), err == nil
}
