package lifecycle

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/provider"
)

const (
	projectPrefix = "//cloudresourcemanager.googleapis.com/projects/"
	gkePrefix     = "//container.googleapis.com/"
)

// inventory knows what holds what. An object's name tells most of that. The stack's
// records tell the rest: a project's number, a bucket's project, a machine's disks.
type inventory struct {
	mu sync.Mutex
	// unread are the records that have not been looked at. Only a plan that deletes does so.
	unread []provider.Stored
	// holders gives, by identity, the containers and other spellings that a name does not show.
	holders map[string][]string
	// undeletable are the objects that are only forgotten, and so take nothing along.
	undeletable map[string]bool
}

func newInventory() *inventory {
	return &inventory{holders: map[string][]string{}, undeletable: map[string]bool{}}
}

func (inv *inventory) add(stored provider.Stored) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	inv.unread = append(inv.unread, stored)
}

// containers returns the identities of all that takes an object along, near or far.
func (inv *inventory) containers(host rest.Host, object provider.Object) []string {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	for _, stored := range inv.unread {
		inv.learn(host, stored)
	}
	inv.unread = nil

	found := map[string]bool{}
	pending := slices.Concat([]string{object.Identity}, projectsOf(object))
	for ; len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !found[next] {
			found[next] = true
			pending = append(pending, parentsOf(next)...)
			pending = append(pending, inv.holders[next]...)
		}
	}
	maps.DeleteFunc(found, func(identity string, _ bool) bool { return identity == object.Identity || inv.undeletable[identity] })
	return slices.Sorted(maps.Keys(found))
}

func (inv *inventory) learn(host rest.Host, stored provider.Stored) {
	identity := stored.Object.Identity
	for _, project := range projectsOf(stored.Object) {
		inv.link(identity, project)
		if isProject(identity) { // its id and its number are one project
			inv.link(project, identity)
		}
	}
	if numbered := numberedIdentity(stored.Object); numbered != "" {
		inv.link(numbered, identity)
	}
	for _, taken := range host.Takes(stored) {
		inv.link(taken, identity)
	}
	if host.OnlyForgets(stored) {
		inv.undeletable[identity] = true
	}
}

func (inv *inventory) link(identity, holder string) {
	if !slices.Contains(inv.holders[identity], holder) {
		inv.holders[identity] = append(inv.holders[identity], holder)
	}
}

func isProject(identity string) bool {
	id, found := strings.CutPrefix(identity, projectPrefix)
	return found && !strings.ContainsAny(id, "/#")
}

// projectsOf returns the identities of an object's project, in each spelling that its record shows.
func projectsOf(object provider.Object) []string {
	projects := []string{object.Inputs["project"].Text()}
	if name, ok := resname.Parse(numberedIdentity(object)); ok {
		projects = append(projects, name.Project())
	}
	if isProject(object.Identity) {
		projects = append(projects, object.Outputs["projectId"].Text())
	}
	if isProject(object.Identity) || !strings.Contains(object.Identity, "/projects/") {
		projects = append(projects, object.Outputs["projectNumber"].Text())
	}
	var identities []string
	for _, project := range projects {
		if project != "" {
			identities = append(identities, projectPrefix+resname.Join([]string{project}))
		}
	}
	return identities
}

// numberedIdentity returns an object's identity with its project's number, if the service
// names it so. A child that is given that name has it in its own identity.
func numberedIdentity(object provider.Object) string {
	named, _ := resname.Parse(object.Outputs["name"].Text())
	own, ok := resname.Parse(object.Identity)
	if !ok || own.Project() == "" || !resname.IsNumber(named.Project()) {
		return ""
	}
	own.Segments[1] = named.Project()
	return own.Identity()
}

// parentsOf returns the identities that an identity's own text shows to hold it.
func parentsOf(identity string) []string {
	if target, _, isGrant := strings.Cut(identity, "#"); isGrant {
		return []string{target}
	}
	identity, _, _ = strings.Cut(identity, "?")
	host, path, _ := strings.Cut(strings.TrimPrefix(identity, "//"), "/")
	segments := strings.Split(path, "/")
	var parents []string
	for end := 2; end < len(segments); end++ {
		parent := "//" + host + "/" + strings.Join(segments[:end], "/")
		if namesResource(segments[:end]) {
			parents = append(parents, parent)
			parents = append(parents, otherSpellings(parent)...)
		}
	}
	if i := slices.IndexFunc(segments, standsForProject); i >= 0 && i+1 < len(segments) && (i == 0 || segments[0] == "apis") {
		parents = append(parents, projectPrefix+segments[i+1])
	}
	return parents
}

// namesResource reports whether the start of a name can be a resource of the same API,
// as opposed to a project or a place. It may be a mere collection, which no record is.
func namesResource(segments []string) bool {
	if len(segments) == 2 && segments[0] == "projects" {
		return false
	}
	return len(segments) != 4 || !resname.IsScope(segments[2])
}

// standsForProject reports whether a name that starts with a collection starts with a
// project's id. App Engine calls a project an app, and Cloud Run's v1 a namespace.
func standsForProject(collection string) bool {
	return collection == "projects" || collection == "apps" || collection == "namespaces"
}

// otherSpellings returns the second identity of a GKE cluster in a zone, which two types can manage.
func otherSpellings(identity string) []string {
	switch {
	case !strings.HasPrefix(identity, gkePrefix):
		return nil
	case strings.Contains(identity, "/zones/"):
		return []string{strings.Replace(identity, "/zones/", "/locations/", 1)}
	}
	return []string{strings.Replace(identity, "/locations/", "/zones/", 1)}
}
