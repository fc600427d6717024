package cloud

import (
	"cmp"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/store"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

const (
	rolePattern   = `(roles|(projects|organizations)/[^/]+/roles)/[\w.]+`
	memberPattern = `allUsers|allAuthenticatedUsers|(user|serviceAccount|group|domain|deleted|principal|principalSet|` +
		`principalHierarchy|projectOwner|projectEditor|projectViewer):.+`
	// conditionsVersion is the policy version that a client must speak to see or set conditions.
	conditionsVersion = 3
)

// policies serves the IAM methods of any resource.
type policies struct {
	tx  *tx
	req *request
}

// policyKey returns where the call's policy is kept, if the resource that it attaches to exists.
func (ps *policies) policyKey() (string, error) {
	name := ps.req.name
	for _, suffix := range []string{"/" + ps.req.Short, "/iam", "/iam/testPermissions"} {
		if strings.HasSuffix(ps.req.Path, suffix) {
			name = strings.TrimSuffix(name, suffix)
		}
	}
	kind := ps.req.API.KindOf(name)
	if kind != nil && kind.Resource != nil && !isRoot(kind) && !kind.Rules.Assumed && ps.tx.lookup(ps.req.API, kind, name) == nil {
		return "", notFound(kind, name)
	}
	return keyOf(ps.req.API.Name, name) + policySuffix, nil
}

func (ps *policies) policy(key string) tree.Object {
	if stored := read[tree.Object](ps.tx, key); stored != nil {
		return *stored
	}
	policy := tree.Object{"version": 1, "etag": "ACAB"}
	owner := strings.TrimSuffix(key, policySuffix)
	if o, kind := read[object](ps.tx, owner), ps.req.API.KindOf(nameOf(owner)); o != nil && kind != nil {
		tree.Merge(policy, ps.tx.scope(o).expand(kind.Rules.Policy).(tree.Object))
	}
	return policy
}

func (ps *policies) getPolicy() (tree.Object, error) {
	key, err := ps.policyKey()
	if err != nil {
		return nil, err
	}
	policy := ps.policy(key)
	asked := cmp.Or(ps.req.Query.Get("options.requestedPolicyVersion"), ps.req.Query.Get("optionsRequestedPolicyVersion"),
		tree.Text(tree.Get(ps.req.Body, "options.requestedPolicyVersion")))
	if toFloat(asked) < conditionsVersion {
		hideConditions(policy)
	}
	return ps.req.API.Codec.Render(ps.req.Response, policy), nil
}

// hideConditions shows a policy as Google does to a client that knows no conditions.
func hideConditions(policy tree.Object) {
	policy["version"] = 1
	for _, slot := range tree.Present(policy, "bindings.*") {
		if binding := slot.Value.(tree.Object); binding["condition"] != nil {
			binding["role"] = tree.Text(binding["role"]) + "_withcond_" + hex.EncodeToString([]byte(digest(binding["condition"])))[:20]
			delete(binding, "condition")
		}
	}
}

func (ps *policies) setPolicy() (tree.Object, error) {
	key, err := ps.policyKey()
	if err != nil {
		return nil, err
	}
	sent, wrapped := ps.req.Body["policy"].(tree.Object)
	if !wrapped {
		sent = ps.req.Body
		if ps.req.Method.Request != ps.req.Response && sent["bindings"] == nil {
			return nil, wire.Missing("policy")
		}
	}
	current := ps.policy(key)
	if etag := tree.Text(sent["etag"]); etag != "" && !sameToken(etag, tree.Text(current["etag"])) {
		return nil, stale(ps.req.API, "etag")
	}
	policy := tree.Clone(sent)
	if err := ps.tidyBindings(policy); err != nil {
		return nil, err
	}
	masked := ps.req.API.Codec.Fields(ps.req.Method.Request).Find("updateMask") != nil
	if masked && !strings.Contains(strings.ToLower(tree.Text(ps.req.Body["updateMask"])), "audit") {
		tree.Set(policy, "auditConfigs", current["auditConfigs"])
	}
	policy["etag"] = digest(newNumber())
	write(ps.tx, store.Record{Key: key}, policy)
	return ps.req.API.Codec.Render(ps.req.Response, policy), nil
}

// tidyBindings checks a policy's bindings, sorts their members and drops the empty ones.
func (ps *policies) tidyBindings(policy tree.Object) error {
	var bindings []any
	version := 1
	for _, slot := range tree.Present(policy, "bindings.*") {
		binding := slot.Value.(tree.Object)
		if role := tree.Text(binding["role"]); !ps.req.API.Codec.Matches(rolePattern, role) || strings.Contains(role, "_withcond_") {
			return wire.Invalid("policy."+slot.Path+".role", role, "The role is not supported for this resource.")
		}
		if binding["condition"] != nil {
			version = conditionsVersion
			if toFloat(policy["version"]) < conditionsVersion {
				return wire.Errorf(http.StatusBadRequest, "A policy with conditions must have version %d.", conditionsVersion)
			}
		}
		members, _ := binding["members"].([]any)
		for _, m := range members {
			if !ps.req.API.Codec.Matches(memberPattern, tree.Text(m)) {
				return wire.Invalid("policy."+slot.Path+".members", m, "A member starts with its type, as in user:.")
			}
		}
		slices.SortFunc(members, func(a, b any) int { return strings.Compare(tree.Text(a), tree.Text(b)) })
		binding["members"] = slices.Compact(members)
		if len(members) > 0 {
			bindings = append(bindings, binding)
		}
	}
	policy["bindings"], policy["version"] = bindings, version
	return nil
}

// testPermissions grants all that is asked: the emulator has no callers to tell apart.
func (ps *policies) testPermissions() (tree.Object, error) {
	if _, err := ps.policyKey(); err != nil {
		return nil, err
	}
	permissions, _ := ps.req.Body["permissions"].([]any)
	for _, p := range ps.req.Query["permissions"] {
		permissions = append(permissions, p)
	}
	return ps.req.API.Codec.Render(ps.req.Response, tree.Object{"permissions": permissions}), nil
}
