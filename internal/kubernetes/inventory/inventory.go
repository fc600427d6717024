// Package inventory finds out which objects a cluster has and who owns them. It reads metadata
// only, and asks each question once, so that one Inventory can serve every deletion in a plan.
package inventory

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/value"
)

// Ref names an object.
type Ref struct{ APIVersion, Kind, Namespace, Name, UID string }

// Group returns the API group, which is empty for the core one.
func (r Ref) Group() string { return groupOf(r.APIVersion) }

func (r Ref) String() string {
	return fmt.Sprintf("%s %q", r.Kind, strings.TrimPrefix(r.Namespace+"/"+r.Name, "/"))
}

// Object is what the inventory knows of one object.
type Object struct {
	Ref
	// Owners carry the object's own namespace, since a reference does not say whether its kind has any.
	Owners      []Ref
	Terminating bool
}

// Inventory is safe for concurrent use.
type Inventory struct {
	client   *kubeapi.Client
	versions memo[struct{}, []string]
	kinds    memo[string, []Kind]
	lists    memo[listKey, *list]
	claims   memo[string, map[string][]Object]

	mu     sync.Mutex
	single []string // the namespaces that are listed one by one
}

// New returns an inventory that has asked nothing yet.
func New(client *kubeapi.Client) *Inventory { return &Inventory{client: client} }

type listKey struct {
	kind      Kind
	namespace string
}

type list struct {
	all         []Object
	byNamespace map[string][]Object
	byUID       map[string]Object
}

// List returns the objects of a kind in a namespace, or in all if that is empty.
func (v *Inventory) List(ctx context.Context, kind Kind, namespace string) ([]Object, error) {
	found, err := v.covering(ctx, kind, namespace)
	if err != nil {
		return nil, err
	}
	if namespace == "" {
		return found.all, nil
	}
	return found.byNamespace[namespace], nil
}

// covering returns a list that holds at least the objects of a kind in a namespace.
func (v *Inventory) covering(ctx context.Context, kind Kind, namespace string) (*list, error) {
	if !kind.Namespaced || namespace == "" {
		return v.fetch(ctx, listKey{kind: kind})
	}
	if v.oneOfMany(namespace) {
		if everywhere, err := v.fetch(ctx, listKey{kind: kind}); err == nil { // the user may have rights in some namespaces only
			return everywhere, nil
		}
	}
	return v.fetch(ctx, listKey{kind, namespace})
}

// oneOfMany reports whether so many namespaces are asked about that one list of the cluster is cheaper.
func (v *Inventory) oneOfMany(namespace string) bool {
	const few = 3
	v.mu.Lock()
	defer v.mu.Unlock()
	if slices.Contains(v.single, namespace) {
		return false
	}
	if len(v.single) == few {
		return true
	}
	v.single = append(v.single, namespace)
	return false
}

func (v *Inventory) fetch(ctx context.Context, key listKey) (*list, error) {
	return v.lists.get(key, func() (*list, error) {
		path := versionPath(key.kind.APIVersion)
		if key.namespace != "" {
			path += "/namespaces/" + url.PathEscape(key.namespace)
		}
		found := &list{byNamespace: map[string][]Object{}, byUID: map[string]Object{}}
		err := v.client.EachMetadata(ctx, path+"/"+url.PathEscape(key.kind.Plural), func(metadata value.Value) {
			object := Describe(key.kind.APIVersion, key.kind.Name, metadata)
			found.all = append(found.all, object)
			found.byNamespace[object.Namespace] = append(found.byNamespace[object.Namespace], object)
			found.byUID[object.UID] = object
		})
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", key.kind.Plural, err)
		}
		return found, nil
	})
}

// Describe reads an object's metadata.
func Describe(apiVersion, kind string, metadata value.Value) Object {
	object := Object{
		Ref:         Ref{apiVersion, kind, metadata.Get("namespace").Text(), metadata.Get("name").Text(), metadata.Get("uid").Text()},
		Terminating: !metadata.Get("deletionTimestamp").IsNull(),
	}
	for _, owner := range metadata.Get("ownerReferences").Items() {
		object.Owners = append(object.Owners, Ref{
			owner.Get("apiVersion").Text(), owner.Get("kind").Text(), object.Namespace, owner.Get("name").Text(), owner.Get("uid").Text(),
		})
	}
	return object
}

// Compare orders objects by kind, namespace and name.
func Compare(a, b Object) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// memo computes each key's value once. Those who ask meanwhile wait for it.
type memo[K comparable, V any] struct {
	mu      sync.Mutex
	answers map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	if m.answers == nil {
		m.answers = map[K]func() (V, error){}
	}
	answer, asked := m.answers[key]
	if !asked {
		answer = sync.OnceValues(compute)
		m.answers[key] = answer
	}
	m.mu.Unlock()
	return answer()
}
