package kubernetes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/order"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	definitionKind      = "CustomResourceDefinition"
	dependsOnAnnotation = "config.kubernetes.io/depends-on"
)

func tokenOf(object value.Object) string {
	module := object["apiVersion"].Text()
	if !strings.Contains(module, "/") {
		module = "core/" + module
	}
	return "kubernetes:" + module + ":" + object["kind"].Text()
}

func isBuiltIn(token string) bool {
	_, _, err := catalog.Source().Resource(token)
	return err == nil
}

// node is a part on its way to being declared.
type node struct {
	part   dialect.Part
	object order.Object
	waits  []*node
	// done is closed once urn and id are set.
	done chan struct{}
	urn  urn.URN
	id   string
}

func newNode(part dialect.Part) (*node, error) {
	inputs := part.Inputs
	if inputs["apiVersion"].IsZero() || inputs["kind"].IsZero() || inputs.Get("metadata", "name").IsZero() {
		return nil, &diag.Error{Field: "objs", Cause: errors.New("an object lacks its apiVersion, kind or metadata.name"), Next: "add it"}
	}
	n := &node{part: part, done: make(chan struct{}), object: order.Object{
		Group: typeOf(part.Token, inputs).group(), Kind: inputs["kind"].Text(), Home: inputs.Get("metadata", "namespace").Text(),
	}}
	known := inputs.Value().Reveal().Transform(func(_ value.Path, v value.Value) (value.Value, bool) {
		if v.IsUnknown() {
			return value.String(""), true
		}
		return v, false
	})
	return n, sdk.Decode(known, &n.object.Content)
}

// reference is how the depends-on annotation names the object.
func (n *node) reference() string {
	words := []string{strings.TrimPrefix(n.object.Group+"/", "core")}
	if n.object.Home != "" {
		words = append(words, "namespaces/", n.object.Home, "/")
	}
	return strings.Join(words, "") + n.object.Kind + "/" + n.part.Inputs.Get("metadata", "name").Text()
}

// declareAll declares parts side by side, each after those that it needs. The result is in the order of the parts.
func declareAll(site dialect.Site, parts []dialect.Part, after []urn.URN) (nodes []*node, err error) {
	nodes = make([]*node, len(parts))
	for i, part := range parts {
		if nodes[i], err = newNode(part); err != nil {
			return nil, err
		}
	}
	if err := link(nodes); err != nil {
		return nil, err
	}
	var running sync.WaitGroup
	for _, n := range nodes {
		running.Go(func() {
			defer close(n.done)
			n.part.After = slices.Clone(after)
			for _, other := range n.waits {
				<-other.done
				n.part.After = append(n.part.After, other.urn)
			}
			u, result := site.Declare(n.part)
			n.urn, n.id = u, result.ID.Text()
		})
	}
	running.Wait()
	return nodes, nil
}

// link gives nodes the waits that their kinds imply, and those that their annotations state.
func link(nodes []*node) error {
	implied, byReference := order.New[*node](), map[string]*node{}
	for _, n := range slices.SortedStableFunc(slices.Values(nodes), func(a, b *node) int { return order.Compare(a.object, b.object) }) {
		n.waits = slices.Clone(implied.Before(n.object))
		implied.Add(n.object, n)
		byReference[n.reference()] = n
	}
	for _, n := range nodes {
		stated := meta.Annotation(n.part.Inputs, dependsOnAnnotation).Text()
		for _, reference := range strings.Fields(strings.ReplaceAll(stated, ",", " ")) {
			other := byReference[reference]
			if other == nil || other.reaches(n, map[*node]bool{}) {
				return &diag.Error{
					Field: dependsOnAnnotation,
					Cause: fmt.Errorf("%s depends on %s, which is not in the same group, or waits for it in turn", n.reference(), reference),
					Next:  "correct the annotation, or use the dependsOn option between two groups",
				}
			}
			n.waits = append(n.waits, other)
		}
	}
	return nil
}

func (n *node) reaches(target *node, seen map[*node]bool) bool {
	if seen[n] {
		return false
	}
	seen[n] = true
	return cmp.Or(n == target, slices.ContainsFunc(n.waits, func(next *node) bool { return next.reaches(target, seen) }))
}
