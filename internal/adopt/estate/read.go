package estate

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/adopt/compose"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/google/defaults"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// readAll gives each member its object, or else the reason why not.
func readAll(w *workspace.Workspace, e *engine.Editor, members []*member, stop <-chan struct{}) error {
	schemas, err := w.Schemas()
	if err != nil {
		return err
	}
	readers := readers{editor: e, open: map[route]opened{}}
	var group errgroup.Group
	group.SetLimit(cmp.Or(w.Stack.Parallel, engine.DefaultParallel))
	for _, m := range members {
		select {
		case <-stop:
			return errors.Join(group.Wait(), engine.ErrInterrupted)
		default:
		}
		if m.obstacle != "" {
			continue
		}
		reader, err := readers.of(m)
		if err != nil {
			m.leaveOut(err)
			continue
		}
		// Its name is settled once it is known which objects are new.
		m.urn = urn.New(w.Stack.Name, w.Stack.Project, "", m.Token, cleanName(m.Address))
		group.Go(func() error {
			if err := m.read(reader, schemas); err != nil {
				m.leaveOut(err)
			}
			return nil
		})
	}
	return group.Wait()
}

// readers opens each provider once.
type readers struct {
	editor *engine.Editor
	open   map[route]opened
}

type route struct {
	pkg      string
	explicit *explicitProvider
}

type opened struct {
	reader *engine.Reader
	err    error
}

func (rs readers) of(m *member) (*engine.Reader, error) {
	to := route{m.pkg(), m.through}
	o, ok := rs.open[to]
	if ok {
		return o.reader, o.err
	}
	var settings value.Object
	if m.through != nil {
		settings = m.through.Settings
	}
	o.reader, o.err = rs.editor.Reader(to.pkg, settings)
	if o.err == nil && m.through != nil {
		r := &m.through.record
		r.Kind, r.Object.Inputs, r.Withheld, r.Defaults = goal.Provider, o.reader.Stored, o.reader.Withheld, o.reader.Defaults
		for _, name := range r.Withheld { // a credential must not reach the code, whatever its source says
			settings[name] = settings[name].Secret()
		}
	}
	rs.open[to] = o
	return o.reader, o.err
}

func (m *member) read(reader *engine.Reader, schemas schema.Source) error {
	if m.Chart != nil {
		m.readChart(reader.Defaults["namespace"])
		return nil
	}
	api, resource, err := schemas.Resource(m.Token)
	if err != nil {
		return err
	}
	object := m.Object
	if object == nil {
		if object, err = reader.Find(m.urn, m.ID); err != nil {
			return err
		}
	}
	if m.Check != nil {
		if err := m.Check(object.Outputs); err != nil {
			return err
		}
	}
	m.object = *object
	m.object.Outputs, m.object.Private = overlaid(object.Outputs, m.Outputs), overlaid(object.Private, m.Private)
	m.object.Inputs = compose.GuessSecrets(m.adjusted(object.Inputs))
	m.lean = reader.WithoutDefaultLabels(m.Token, m.object.Inputs)
	if api.Package == schema.Google { // the other providers leave defaults out themselves
		m.lean = defaults.Strip(api, resource, m.lean)
		m.placed = placedBySettings(reader, m.urn, m.lean)
	}
	return nil
}

func (m *member) readChart(defaultNamespace string) {
	c := m.Chart
	release, namespace := cmp.Or(c.Release, m.Name), cmp.Or(c.Namespace, defaultNamespace)
	m.lean = compose.GuessSecrets(value.Object{
		"chart": value.String(c.Chart), "repo": value.String(c.Repo), "version": value.String(c.Version),
		"release": value.String(release), "namespace": value.String(namespace), "values": c.Values.Value(),
	})
	m.object = provider.Object{ID: namespace + "/" + release, Inputs: m.lean}
	if c.OtherValues != nil { // a second try takes the object's inputs
		m.object.Inputs = compose.GuessSecrets(m.lean.With(value.Keys("values"), c.OtherValues.Value()))
	}
}

// adjusted returns the inputs that were read, with what the source has to say of them.
func (m *member) adjusted(inputs value.Object) value.Object {
	tree := overlaid(inputs, m.Inputs).Value()
	for _, pattern := range m.Omit {
		for _, path := range slices.Backward(tree.Expand(pattern)) {
			tree = omitted(tree, path)
		}
	}
	for _, pattern := range m.Secrets {
		for _, path := range tree.Expand(pattern) {
			if v := tree.At(path); !v.IsNull() && !m.isInID(v) {
				tree = tree.With(path, v.Secret())
			}
		}
	}
	return tree.Fields()
}

// omitted removes a field, and the map around it if that is then empty.
func omitted(tree value.Value, path value.Path) value.Value {
	if len(path) == 0 || tree.At(path).IsNull() {
		return tree
	}
	tree = tree.With(path, value.Value{})
	if around := path[:len(path)-1]; len(around) > 0 && len(tree.At(around).Fields()) == 0 {
		if _, isField := around[len(around)-1].Key(); isField && tree.At(around).Kind() == value.KindObject {
			return tree.With(around, value.Value{})
		}
	}
	return tree
}

// isInID reports whether a value is a part of the object's id, which no provider lets be secret.
func (m *member) isInID(v value.Value) bool {
	if m.object.Identity == "" || v.Kind() != value.KindString {
		return false
	}
	parts := strings.NewReplacer(" ", "/") // a grant's id is its target, role and member, with spaces between
	return strings.Contains("/"+parts.Replace(m.object.ID)+"/", "/"+parts.Replace(v.Text())+"/")
}

// overlaid lays one object over another, leaf by leaf.
func overlaid(under, over value.Object) value.Object {
	if len(over) == 0 {
		return under
	}
	both := under.Clone()
	for name, v := range over {
		if !v.IsNull() {
			both[name] = merged(under[name], v)
		}
	}
	return both
}

// merged pairs the elements of two lists by their index.
func merged(under, over value.Value) value.Value {
	secret := under.IsSecret() || over.IsSecret()
	switch {
	case over.IsNull():
		return under
	case under.Kind() != over.Kind():
	case over.Kind() == value.KindObject:
		return overlaid(under.Fields(), over.Fields()).Value().SecretIf(secret)
	case over.Kind() == value.KindList:
		items := make([]value.Value, max(len(under.Items()), len(over.Items())))
		for i := range items {
			at := value.Path{value.Index(i)}
			items[i] = merged(under.At(at), over.At(at))
		}
		return value.List(items...).SecretIf(secret)
	}
	return over.SecretIf(secret)
}

// placedBySettings names the inputs, such as project, that the provider would fill in with the same values.
func placedBySettings(reader *engine.Reader, u urn.URN, inputs value.Object) (names []string) {
	rest := inputs.Clone()
	for _, name := range slices.Sorted(maps.Keys(reader.Defaults)) {
		if inputs[name].Text() == reader.Defaults[name] {
			names = append(names, name)
			delete(rest, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	completed, err := reader.Check(u, rest)
	if err != nil {
		return nil // the trial says what is wrong, if anything is
	}
	return slices.DeleteFunc(names, func(name string) bool { return !value.Equal(completed[name], inputs[name]) })
}
