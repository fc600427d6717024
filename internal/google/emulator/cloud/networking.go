package cloud

import (
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

func failedPrecondition(format string, args ...any) error {
	return wire.Errorf(http.StatusBadRequest, format, args...).With("FAILED_PRECONDITION", "failedPrecondition")
}

// peeringsTo returns the peerings of a network whose peer is another.
func peeringsTo(network, peer *object) (found []tree.Object) {
	for _, slot := range tree.Present(network.Body, "peerings.*") {
		if peering := slot.Value.(tree.Object); peering["network"] == peer.link() {
			found = append(found, peering)
		}
	}
	return found
}

// settlePeerings sets the state of a network's peerings, and of their counterparts. One is active once both sides have it.
func (t *tx) settlePeerings(o, before *object) {
	for _, slot := range slices.Concat(tree.Present(before.Body, "peerings.*.network"), tree.Present(o.Body, "peerings.*.network")) {
		peer := read[object](t, keyOf(o.API, strings.TrimPrefix(tree.Text(slot.Value), wire.LinkMark)))
		if peer == nil || peer.key() == o.key() {
			continue
		}
		ours, theirs := peeringsTo(o, peer), peeringsTo(peer, o)
		if peer.Next != nil {
			theirs = append(theirs, peeringsTo(peer.Next, o)...)
		}
		state := "INACTIVE"
		if len(ours) > 0 && len(theirs) > 0 {
			state = "ACTIVE"
		}
		for _, peering := range slices.Concat(ours, theirs) {
			peering["state"] = state
		}
		t.save(peer)
	}
}

// attachedField is the list in a host project that holds its service projects. No read of the project shows it.
const attachedField = "xpnResources"

// sharedVPC serves the methods that attach projects to a host project.
type sharedVPC struct {
	tx        *tx
	req       *request
	finder    *finder
	committer *committer
}

func attachedTo(host *object, project string) int {
	list, _ := host.Body[attachedField].([]any)
	return slices.IndexFunc(list, func(e any) bool { return ProjectNumber(tree.Text(tree.Get(e, "id"))) == ProjectNumber(project) })
}

func (v *sharedVPC) hostOf(project string) *object {
	for key := range v.tx.store.Members(keyOf(v.req.API.Name, "projects"), "", "") {
		if host := read[object](v.tx, key); attachedTo(host, project) >= 0 {
			return host
		}
	}
	return nil
}

func (v *sharedVPC) getHost() (tree.Object, error) {
	host := v.hostOf(projectOf(v.req.name))
	if host == nil {
		return tree.Object{}, nil
	}
	return v.tx.present(v.req.API, v.req.Kind, host), nil
}

// change runs an edit of the host project that the call is about.
func (v *sharedVPC) change(edit func(host *object, attached []any, project string) error) (tree.Object, error) {
	before, err := v.finder.findIdle(v.req.ownName())
	if err != nil {
		return nil, err
	}
	if before.Body["xpnProjectStatus"] != "HOST" {
		return nil, wire.Invalid("project", before.Project, "It is not a shared VPC host project.")
	}
	host := before.copy()
	attached, _ := host.Body[attachedField].([]any)
	if err := edit(host, attached, v.tx.projectID(tree.Text(tree.Get(v.req.Body, "xpnResource.id")))); err != nil {
		return nil, err
	}
	return v.committer.commit(updating, host, before)
}

func (v *sharedVPC) disableHost() (tree.Object, error) {
	return v.change(func(host *object, attached []any, _ string) error {
		if len(attached) > 0 {
			return failedPrecondition("The host project '%s' still has service projects.", host.Project)
		}
		host.Body["xpnProjectStatus"] = "UNSPECIFIED_XPN_PROJECT_STATUS"
		return nil
	})
}

func (v *sharedVPC) attach() (tree.Object, error) {
	return v.change(func(host *object, attached []any, project string) error {
		switch other := v.hostOf(project); {
		case project == "":
			return wire.Missing("xpnResource.id")
		case project == host.Project:
			return wire.Invalid("xpnResource.id", project, "A host project cannot be its own service project.")
		case other != nil:
			return failedPrecondition("The project '%s' is already attached to the host project '%s'.", project, other.Project)
		}
		host.Body[attachedField] = append(attached, tree.Object{"id": project, "type": "PROJECT"})
		return nil
	})
}

func (v *sharedVPC) detach() (tree.Object, error) {
	return v.change(func(host *object, attached []any, project string) error {
		at := attachedTo(host, project)
		if at < 0 {
			return wire.Invalid("xpnResource.id", project, "It is not attached to this host project.")
		}
		host.Body[attachedField] = slices.Delete(attached, at, at+1)
		return nil
	})
}

// connections serves private services access. A network has one connection to each service.
type connections struct {
	tx        *tx
	req       *request
	committer *committer
}

const rangesField = "reservedPeeringRanges"

// find returns the network that a request names, and its connection. That is new, with no body, if there is none.
func (c *connections) find(field string, sent any) (network, connection *object, err error) {
	name := tree.Text(sent)
	if !c.req.API.Codec.Matches(`projects/\d+/global/networks/[^/]+`, name) {
		return nil, nil, wire.Invalid(field, name, "Write it as projects/NUMBER/global/networks/NAME.")
	}
	compute, err := c.tx.apis.Load("compute/v1")
	if err != nil {
		return nil, nil, err
	}
	network = c.tx.lookup(compute, compute.Kinds["networks"], c.tx.canonical(name))
	if network == nil {
		return nil, nil, wire.NotFound(name)
	}
	service := after(c.req.name, "services")
	if service == "-" {
		service = "servicenetworking.googleapis.com"
	}
	connection = newObject(c.req.API, c.req.Kind, "services/"+service+"/connections/"+network.UID, nil)
	if stored := read[object](c.tx, connection.key()); stored != nil {
		connection = stored
	}
	isBusy := connection.Busy != "" || network.Busy != "" // a write changes the network's peerings too
	if isBusy && c.req.Verb != http.MethodGet {
		return nil, nil, notReady(c.req.API, name)
	}
	return network, connection, nil
}

func (c *connections) checkRanges(network *object) error {
	ranges := tree.Present(c.req.Body, rangesField+".*")
	if len(ranges) == 0 {
		return wire.Missing(rangesField)
	}
	for _, slot := range ranges {
		address := read[object](c.tx, keyOf(network.API, "projects/"+network.Project+"/global/addresses/"+tree.Text(slot.Value)))
		if address == nil || address.Body["purpose"] != "VPC_PEERING" || address.Body["network"] != network.link() {
			return failedPrecondition("The allocated range '%s' is not a VPC_PEERING address of the network.", slot.Value)
		}
	}
	return nil
}

func (c *connections) list() (tree.Object, error) {
	_, o, err := c.find("network", c.req.Query.Get("network"))
	if err != nil || o.Body == nil {
		return tree.Object{}, err
	}
	return c.req.API.Codec.Render(c.req.Response, tree.Object{"connections": []any{o.Body}}), nil
}

func (c *connections) create() (tree.Object, error) {
	network, o, err := c.find("network", c.req.Body["network"])
	if err != nil {
		return nil, err
	}
	if err := c.checkRanges(network); err != nil {
		return nil, err
	}
	if o.Body != nil {
		if !tree.Same(o.Body[rangesField], c.req.Body[rangesField]) {
			return nil, failedPrecondition("A create cannot change the allocated ranges of a connection. Update it instead.")
		}
		return c.committer.commit(updating, o.copy(), o)
	}
	service := after(o.Name, "services")
	o.Body = tree.Object{
		"network": c.req.Body["network"], rangesField: c.req.Body[rangesField],
		"service": "services/" + service, "peering": strings.ReplaceAll(service, ".", "-"),
	}
	peerings, _ := network.Body["peerings"].([]any)
	network.Body["peerings"] = append(peerings, tree.Object{
		"name": o.Body["peering"], "state": "ACTIVE", "exchangeSubnetRoutes": true, "exportCustomRoutes": false, "importCustomRoutes": false,
		"network": wire.LinkMark + "projects/p" + network.UID + "-tp/global/networks/servicenetworking", // the producer's own
	})
	c.tx.save(network)
	return c.committer.commit(creating, o, nil)
}

func (c *connections) patch() (tree.Object, error) {
	network, before, err := c.find("network", c.req.Body["network"])
	if err != nil {
		return nil, err
	}
	if before.Body == nil {
		return nil, wire.NotFound(c.req.name)
	}
	if err := c.checkRanges(network); err != nil {
		return nil, err
	}
	wanted, _ := c.req.Body[rangesField].([]any)
	for _, slot := range tree.Present(before.Body, rangesField+".*") {
		if !slices.Contains(wanted, slot.Value) && !c.req.flag("force") {
			return nil, failedPrecondition("The allocated range '%s' can be removed only with force.", slot.Value)
		}
	}
	o := before.copy()
	o.Body[rangesField] = wanted
	return c.committer.commit(updating, o, before)
}

func (c *connections) delete() (tree.Object, error) {
	network, o, err := c.find("consumerNetwork", c.req.Body["consumerNetwork"])
	if err != nil {
		return nil, err
	}
	if o.Body == nil {
		return nil, wire.NotFound(c.req.name)
	}
	peerings, _ := network.Body["peerings"].([]any)
	network.Body["peerings"] = slices.DeleteFunc(peerings, func(p any) bool { return tree.Get(p, "name") == o.Body["peering"] })
	c.tx.save(network)
	return c.committer.commit(deleting, o, o)
}
