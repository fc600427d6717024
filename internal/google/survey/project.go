package survey

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// project is the one that is surveyed.
type project struct {
	id     string
	number string // empty if no call shows it
	// enabled holds the hosts of the APIs that Service Usage calls enabled. It only orders the search.
	enabled map[string]bool

	patterns memo[*regexp.Regexp]
	paths    memo[value.Path]
}

// ProjectOf returns the id of the project that a stored object lies in, or "".
func ProjectOf(stored provider.Stored) string {
	base, _, _ := strings.Cut(stored.Object.Identity, "#")
	name, _ := resname.Parse(base)
	for _, id := range []string{name.Project(), stored.Object.Inputs["project"].Text()} {
		if projectName.MatchString(id) && !resname.IsNumber(id) {
			return id
		}
	}
	return ""
}

// Inline returns the identities of the children that a stored object's inputs list by name, as a cluster's do its node pools.
func Inline(stored provider.Stored) (identities []string) {
	for collection, input := range stored.Object.Inputs {
		for _, child := range input.Items() {
			if name := child.Get("name"); name.Kind() == value.KindString && !name.IsSecret() {
				identities = append(identities, stored.Object.Identity+"/"+resname.Join([]string{collection, name.Text()}))
			}
		}
	}
	return identities
}

// projectName allows for the domain in an old id: example.com:web.
var projectName = regexp.MustCompile(`^[a-z0-9][-a-z0-9.:]*$`)

// describeProject reads what it may of a project. It fails only if no API could answer either.
func describeProject(ctx context.Context, host rest.Host, scope string) (*project, error) {
	if !projectName.MatchString(scope) {
		return nil, &diag.Error{Cause: fmt.Errorf("%q is not the id of a project", scope), Next: "give the id alone, such as acme-prod"}
	}
	read := func(address string, query url.Values) ([]value.Value, error) {
		return host.Client().Pages(ctx, transport.Request{Verb: http.MethodGet, URL: address, Query: query}, func() *transport.Backoff {
			backoff := host.Retrying(nil)
			backoff.Budget = retryFor / 3
			return backoff
		})
	}
	p := &project{id: scope, enabled: map[string]bool{}}
	pages, err := read("https://cloudresourcemanager.googleapis.com/v1/projects/"+scope, nil)
	switch code := transport.Code(err); {
	case err == nil:
		p.id, p.number = cmp.Or(pages[0].Get("projectId").Text(), scope), pages[0].Get("projectNumber").Text()
	case code == http.StatusNotFound:
		return nil, &diag.Error{Cause: fmt.Errorf("there is no project %s: %w", scope, err), Next: "check the id"}
	case code == 0 || code == http.StatusUnauthorized:
		return nil, rest.Advise(err)
	}
	// The list of services meets a refusal again, and reports it.
	pages, _ = read("https://serviceusage.googleapis.com/v1/projects/"+p.id+"/services", url.Values{"filter": {"state:ENABLED"}})
	for _, page := range pages {
		for _, service := range page.Get("services").Items() {
			name, _ := resname.Parse(service.Get("name").Text())
			p.enabled[path.Base(service.Get("name").Text())] = true
			if resname.IsNumber(name.Project()) {
				p.number = name.Project()
			}
		}
	}
	return p, nil
}

func (p *project) is(name string) bool { return name == p.id || name == p.number }

// matches reports whether a value meets a rule's conditions.
func (p *project) matches(match quirks.Match, v value.Value) bool {
	for field, pattern := range match {
		// Both were checked with their file.
		at, _ := p.paths.get(field, func() (value.Path, error) { return value.ParsePath(field) })
		whole, _ := p.patterns.get(pattern, func() (*regexp.Regexp, error) {
			filled := strings.NewReplacer("{project}", regexp.QuoteMeta(p.id), "{number}", cmp.Or(p.number, `\d+`)).Replace(pattern)
			return regexp.Compile(`^(?s:` + filled + `)$`)
		})
		if !slices.ContainsFunc(valuesAt(v, at), func(found value.Value) bool { return whole.MatchString(found.Text()) }) {
			return false
		}
	}
	return true
}

// valuesAt returns the values that are set at a path, which may hold wildcards.
func valuesAt(v value.Value, pattern value.Path) (found []value.Value) {
	if len(pattern) == 0 {
		return []value.Value{v}
	}
	for _, at := range v.Expand(pattern) {
		if one := v.At(at); !one.IsNull() {
			found = append(found, one)
		}
	}
	return found
}

var placeholder = regexp.MustCompile(`\{[.\w]+\}`)

// fill completes a template of a listing. A field gives the last part of its value, so a link gives an id.
func (p *project) fill(template string, parent *object, item value.Value) string {
	return placeholder.ReplaceAllStringFunc(template, func(word string) string {
		switch word = strings.Trim(word, "{}"); word {
		case "project":
			return p.id
		case "number":
			return cmp.Or(p.number, p.id)
		case "parent":
			if parent != nil {
				return resname.Join(parent.name.Segments)
			}
		}
		return url.PathEscape(path.Base(item.Get(strings.Split(word, ".")[1:]...).Text()))
	})
}

// withEitherName is spellings for an identity that has the project further in, or not at all.
func (p *project) withEitherName(identity string) []string {
	if p.number == "" {
		return []string{identity}
	}
	respell := func(from, to string) string {
		return strings.NewReplacer("/projects/"+from+"/", "/projects/"+to+"/", "projects%2F"+from+"/", "projects%2F"+to+"/").Replace(identity)
	}
	return slices.Compact([]string{respell(p.number, p.id), respell(p.id, p.number)})
}

// spellings returns an identity of the project as other types and stacks may have it: by the project's
// number, and with each word for its place. The first is the same for all of them.
func (p *project) spellings(identity string) []string {
	head, tail, inProject := strings.Cut(identity, domain+"/projects/"+p.id)
	if !inProject || tail != "" && !strings.ContainsAny(tail[:1], "/#") {
		return p.withEitherName(identity)
	}
	tails := []string{tail}
	switch parts := strings.SplitN(tail, "/", 4); {
	case len(parts) < 3 || parts[1] == "global":
	case parts[1] == "locations" && parts[2] == "global" && len(parts) == 4:
		tails = []string{"/" + parts[3], tail, "/regions/global/" + parts[3]}
	case resname.IsScope(parts[1]):
		placed := strings.Join(parts[2:], "/")
		tails = []string{"/locations/" + placed, "/zones/" + placed, "/regions/" + placed}
	default:
		tails = append(tails, "/locations/global"+tail)
	}
	var all []string
	for _, name := range slices.Compact([]string{p.id, cmp.Or(p.number, p.id)}) {
		for _, one := range tails {
			all = append(all, head+domain+"/projects/"+name+one)
		}
	}
	return all
}
