package inventory

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/value"
)

const parallelCalls = 16

// Kind is a kind whose objects the cluster stores, in a version that it serves.
type Kind struct {
	APIVersion, Name, Plural string
	Namespaced               bool
}

// Group returns the API group, which is empty for the core one.
func (k Kind) Group() string { return groupOf(k.APIVersion) }

func groupOf(apiVersion string) string {
	return apiVersion[:max(0, strings.IndexByte(apiVersion, '/'))]
}

func versionPath(apiVersion string) string {
	group, version, named := strings.Cut(apiVersion, "/")
	if !named {
		return "/api/" + url.PathEscape(apiVersion)
	}
	return "/apis/" + url.PathEscape(group) + "/" + url.PathEscape(version)
}

// computed reports whether a group's server stores nothing, so that it hides nothing when it is down.
func computed(group string) bool {
	return group == "metrics.k8s.io" || strings.HasSuffix(group, ".metrics.k8s.io")
}

// apiVersions returns every group and version that the cluster serves, each group's preferred one first.
func (v *Inventory) apiVersions(ctx context.Context) ([]string, error) {
	return v.versions.get(struct{}{}, func() ([]string, error) {
		groups, err := v.client.Get(ctx, "/apis", nil)
		if err != nil {
			return nil, fmt.Errorf("listing the API groups: %w", err)
		}
		all := []string{"v1"}
		for _, group := range groups.Get("groups").Items() {
			if computed(group.Get("name").Text()) {
				continue
			}
			for _, version := range group.Get("versions").Items() {
				all = append(all, version.Get("groupVersion").Text())
			}
		}
		return all, nil
	})
}

func (v *Inventory) kindsIn(ctx context.Context, apiVersion string) ([]Kind, error) {
	return v.kinds.get(apiVersion, func() ([]Kind, error) {
		served, err := v.client.Get(ctx, versionPath(apiVersion), nil)
		if err != nil {
			return nil, fmt.Errorf("listing the kinds of %s: %w", apiVersion, err)
		}
		var kinds []Kind
		for _, r := range served.Get("resources").Items() {
			if plural := r.Get("name").Text(); !strings.Contains(plural, "/") && allows(r, "list") && allows(r, "delete") {
				kinds = append(kinds, Kind{apiVersion, r.Get("kind").Text(), plural, r.Get("namespaced").Bool()})
			}
		}
		return kinds, nil
	})
}

func allows(resource value.Value, verb string) bool {
	return slices.ContainsFunc(resource.Get("verbs").Items(), func(v value.Value) bool { return v.Text() == verb })
}

// kindOf finds an object's kind in any version, since a reference may name one that is served no more.
func (v *Inventory) kindOf(ctx context.Context, ref Ref) (Kind, error) {
	versions, err := v.apiVersions(ctx)
	if err != nil {
		return Kind{}, err
	}
	for _, apiVersion := range versions {
		if groupOf(apiVersion) != ref.Group() {
			continue
		}
		kinds, err := v.kindsIn(ctx, apiVersion)
		if err != nil {
			return Kind{}, err
		}
		if i := slices.IndexFunc(kinds, func(k Kind) bool { return k.Name == ref.Kind }); i >= 0 {
			return kinds[i], nil
		}
	}
	return Kind{}, errNoKind
}

var errNoKind = errors.New("the cluster has no such kind")

// InNamespace returns the objects in a namespace, of the kinds that matter. If some could not
// be listed it returns the others, and the first failure.
func (v *Inventory) InNamespace(ctx context.Context, namespace string, matters func(Kind) bool) ([]Object, error) {
	kinds, unanswered, err := v.NamespacedKinds(ctx)
	if err != nil {
		return nil, err
	}
	kinds = slices.DeleteFunc(kinds, func(kind Kind) bool { return !matters(kind) })
	objects, err := gather(kinds, func(kind Kind) ([]Object, error) { return v.List(ctx, kind, namespace) })
	if err == nil && len(unanswered) > 0 {
		err = unanswered[0].Err
	}
	return objects, err
}

// Unanswered is a group and version that did not say which kinds it has.
type Unanswered struct {
	APIVersion string
	Err        error
}

// NamespacedKinds returns each kind that namespaces can hold, in the most preferred version that has it.
func (v *Inventory) NamespacedKinds(ctx context.Context) (kinds []Kind, unanswered []Unanswered, err error) {
	versions, err := v.apiVersions(ctx)
	if err != nil {
		return nil, nil, err
	}
	// This asks about all at once. The loop below gets the remembered answers.
	_, _ = gather(versions, func(apiVersion string) ([]Kind, error) { return v.kindsIn(ctx, apiVersion) })
	seen := map[[2]string]bool{}
	for _, apiVersion := range versions {
		served, err := v.kindsIn(ctx, apiVersion)
		if err != nil {
			unanswered = append(unanswered, Unanswered{apiVersion, err})
		}
		for _, kind := range served {
			if key := [2]string{kind.Group(), kind.Name}; kind.Namespaced && !seen[key] {
				seen[key], kinds = true, append(kinds, kind)
			}
		}
	}
	return kinds, unanswered, nil
}

// gather asks about each item at once. It returns the answers in order, and the first item's failure.
func gather[Q, A any](questions []Q, ask func(Q) ([]A, error)) ([]A, error) {
	answers, failures := make([][]A, len(questions)), make([]error, len(questions))
	var asking errgroup.Group
	asking.SetLimit(parallelCalls)
	for i, question := range questions {
		asking.Go(func() error {
			answers[i], failures[i] = ask(question)
			return nil
		})
	}
	_ = asking.Wait() // each error is in failures
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		return slices.Concat(answers...), failures[i]
	}
	return slices.Concat(answers...), nil
}
