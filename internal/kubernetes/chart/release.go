package chart

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// parallelReads bounds the reads of one chart's objects.
const parallelReads = 8

// revision is one install or upgrade. A chart is rendered as that same revision until it or its values change.
type revision struct {
	number int
	event  string
}

// history is what the stack has stored of one release.
type history struct {
	// release holds the inputs of its Release, and is nil before the first install.
	release value.Object
	// phases holds those of its Hooks that exist.
	phases map[string]bool
	// held holds the stack's objects on the release's cluster, by kind and id.
	held map[[2]string]object
}

func readHistory(stored []provider.Stored, client *kubeapi.Client, release, namespace string) history {
	h := history{phases: map[string]bool{}, held: map[[2]string]object{}}
	for _, one := range stored {
		inputs, place := one.Object.Inputs, record.Read(one.Object.Private)
		switch {
		case !place.On(client), place.Patch:
		case !isOurs(one.URN):
			h.held[[2]string{inputs["kind"].Text(), one.Object.ID}] = object(inputs)
		case one.Object.ID != namespace+"/"+release:
		case one.URN.Type() == goal.ChartRelease:
			if !inputs["revision"].IsNull() { // an adopted one has only its name, and is yet to be taken over
				h.release = inputs
			}
		default:
			h.phases[inputs["phase"].Text()] = true
		}
	}
	return h
}

// stored returns the inputs that the stack has for an object, if it manages that.
func (h history) stored(o object, namespace string) object {
	if clusterWide := h.held[[2]string{o.kind(), o.name()}]; clusterWide != nil {
		return clusterWide
	}
	return h.held[[2]string{o.kind(), cmp.Or(o.namespace(), namespace) + "/" + o.name()}]
}

func (h history) holds(o object, namespace string) bool { return h.stored(o, namespace) != nil }

func isSealed(v value.Value) bool { return v.Kind() == value.KindSealed }

// next returns the revision to render, and whether it is a new one. An install that has not come to its end stays an install.
func (h history) next(digest value.Value) (rev revision, changed bool) {
	if h.release == nil {
		return revision{1, install}, true
	}
	number, _ := h.release["revision"].Int()
	last := revision{int(number), h.release["event"].Text()}
	switch {
	case value.Equal(h.release["digest"], digest):
		return last, false
	case last.event == install && h.release["hasHooks"].Bool() && !h.phases["post"]:
		return last, true
	}
	return revision{last.number + 1, upgrade}, true
}

// Expand implements provider.Expander.
func (p *Provider) Expand(ctx context.Context, request provider.ExpandRequest) (provider.Expansion, error) {
	if p.Access().Cluster().Unknown() {
		return provider.Expansion{Later: "its cluster is not known yet"}, nil
	}
	client, err := p.Access().Cluster().Client(ctx)
	if err != nil {
		return provider.Expansion{}, err
	}
	request.Inputs = withName(request)
	r := &release{provider: p, client: client, name: request.Inputs["release"].Text()}
	r.namespace = cmp.Or(request.Inputs["namespace"].Text(), p.Access().DefaultNamespace(client))
	if r.namespace == "" {
		return provider.Expansion{Later: "its namespace is not known yet"}, nil
	}
	r.history = readHistory(request.Stored, client, r.name, r.namespace)
	if r.history.release.Value().Contains(isSealed) {
		return provider.Expansion{Later: "its secrets cannot be decrypted"}, nil
	}
	if r.renderer, err = p.tool.newRenderer(ctx, client, request.Inputs, r.namespace); err != nil {
		return provider.Expansion{}, err
	}
	err = r.render(ctx)
	if why := r.awaits(request.Coming); why != "" {
		return provider.Expansion{Later: why}, nil // it may have failed for that very reason
	}
	if err != nil {
		return provider.Expansion{}, err
	}
	return r.expansion(), nil
}

// withName returns inputs that name the release. One with an automatic name keeps the name that it has.
func withName(request provider.ExpandRequest) value.Object {
	if !request.Inputs["autoNamed"].Bool() {
		return request.Inputs
	}
	for _, stored := range request.Stored {
		if stored.URN == request.URN || slices.Contains(request.Aliases, stored.URN) {
			return request.Inputs.With(value.Keys("release"), stored.Object.Inputs["release"])
		}
	}
	return request.Inputs
}

// release works out what one chart stands for.
type release struct {
	provider        *Provider
	client          *kubeapi.Client
	name, namespace string
	history         history
	renderer        *renderer

	revision revision
	changed  bool
	helm     *helmRecord // nil unless this is a takeover
	items    []*item
	draws    settled
}

// render picks the revision. A takeover is none of its own if it leaves every object as Helm rendered it.
func (r *release) render(ctx context.Context) (err error) {
	r.revision, r.changed = r.history.next(r.renderer.digest)
	if r.history.release == nil && !r.renderer.template {
		if r.helm, err = findHelmRecord(ctx, r.client, r.name, r.namespace); err != nil {
			return err
		}
	}
	if r.helm == nil {
		return r.renderRevision(ctx)
	}
	r.revision = revision{r.helm.revision, takeover}
	if err := r.renderRevision(ctx); err != nil || r.helm.matches(r.items) {
		return err
	}
	r.revision = revision{r.helm.revision + 1, upgrade}
	return r.renderRevision(ctx)
}

func (r *release) renderRevision(ctx context.Context) error {
	items, draws, err := r.renderer.render(ctx, r.revision, r.changed)
	if err != nil {
		return err
	}
	live, err := r.findExisting(ctx, items)
	if err != nil {
		return err
	}
	remembered := r.history.release["drawn"].Fields()
	if !r.changed { // a timestamp is the same in two renders of one second
		draws = withRemembered(draws, items, remembered)
	}
	r.draws = settle(draws, func(d draw) value.Value {
		if r.changed && d.item.role == roleHook && d.item.runsToEnd() && d.name == "metadata.name" {
			return value.Value{} // it is random so that each revision has a Job of its own
		}
		for _, earlier := range []value.Value{remembered[d.key()], d.valueIn(r.helm.copyOf(d.item)), d.valueIn(live[d.item])} {
			if !earlier.IsNull() {
				return earlier
			}
		}
		// The field has become random, as when a password is no longer given. A position in a list may have held anything.
		if earlier := d.valueIn(r.history.stored(d.item.object, r.namespace)); !d.byPosition && !earlier.Contains(isSealed) {
			return earlier
		}
		return value.Value{}
	})
	// As in Helm, a CRD in crds/ that someone else has installed is left alone.
	r.items = slices.DeleteFunc(items, func(it *item) bool { return it.role == roleCRD && live[it] != nil })
	return nil
}

// findExisting reads the objects that the stack does not manage for this release yet, and returns those that it need not make.
func (r *release) findExisting(ctx context.Context, items []*item) (map[*item]object, error) {
	if r.renderer.template {
		return map[*item]object{}, nil
	}
	definitions := r.history.release["crds"].Items()
	items = slices.DeleteFunc(slices.Clone(items), func(it *item) bool {
		isOwnDefinition := slices.ContainsFunc(definitions, func(name value.Value) bool { return name.Text() == it.name() })
		held := r.history.holds(it.object, r.namespace)
		return it.role == roleHook || held && (it.role != roleCRD || isOwnDefinition)
	})
	existing := map[*item]object{}
	var mu sync.Mutex
	var problem error
	provider.NewRun(parallelReads).Each(len(items), func(i int) {
		it := items[i]
		addr, live, err := r.provider.peek(ctx, it.object, r.namespace)
		mu.Lock()
		defer mu.Unlock()
		switch {
		case err != nil && !kubeapi.Status(err).Forbidden():
			problem = fmt.Errorf("reading %s: %w", it.label(), err)
		case it.role == roleCRD && !live.IsNull():
			existing[it] = object(live.Fields())
		case belongsTo(live, r.name, r.namespace):
			existing[it], it.importID = object(live.Fields()), addr.ID()
		}
	})
	return existing, problem
}

func (r *release) expansion() provider.Expansion {
	var objects, definitions []value.Value
	hasHooks := len(r.history.phases) > 0 // to drop the resources would run the delete hooks
	for _, it := range r.items {
		switch {
		case r.renderer.template:
		case it.role == roleHook:
			hasHooks = true
		case it.role == roleCRD:
			definitions = append(definitions, value.String(it.name()))
		default:
			it.claim(r.name, r.namespace)
		}
		objects = append(objects, value.Object{
			"object": it.tree(), "role": value.String(it.role), "source": value.String(it.source), "import": value.String(it.importID),
		}.Value())
	}
	common := value.Object{
		"release": value.String(r.name), "namespace": value.String(r.namespace), "digest": r.renderer.digest,
		"revision": value.Int(int64(r.revision.number)), "event": value.String(r.revision.event),
	}
	contents := value.Object{"objects": value.List(objects...), "namespace": common["namespace"]}
	inputs := common.Clone()
	inputs["chart"], inputs["version"] = value.String(r.renderer.chart.Name), value.String(r.renderer.chart.Version)
	contents["release"] = inputs.With(value.Keys("appVersion"), value.String(r.renderer.chart.AppVersion)).Value()
	contents["changed"] = value.Bool(r.changed && r.revision.event != takeover)
	if r.renderer.template {
		inputs["template"] = value.Bool(true)
	}
	if hasHooks {
		contents["hooks"], inputs["hasHooks"] = common.Value(), value.Bool(true)
	}
	if len(definitions) > 0 {
		inputs["crds"] = value.List(definitions...)
	}
	if len(r.draws.remembered) > 0 {
		inputs["drawn"] = r.draws.remembered.Value()
	}
	return provider.Expansion{Inputs: inputs, Contents: contents, Drawn: r.draws.fresh, Warnings: r.warnings()}
}

func (r *release) warnings() (warnings []string) {
	if r.helm != nil {
		warnings = r.helm.advice(r.items, r.name, r.namespace)
	}
	if r.changed && len(r.draws.kept) > 0 {
		warnings = append(warnings, "these fields differ on every render, so they keep their values, whatever else goes into them: "+
			strings.Join(r.draws.kept, "; "))
	}
	if r.revision.event == upgrade && r.changed && r.renderer.chart.Version != r.history.release["version"].Text() {
		if own := r.history.release["crds"].Items(); len(own) > 0 {
			warnings = append(warnings, "as in Helm, an upgrade leaves the CRDs in crds/ as they are, unless a Transform clears their Options")
		}
	}
	return warnings
}
