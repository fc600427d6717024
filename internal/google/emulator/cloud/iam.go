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
	memberPattern = `allUsers|allAuthenticatedUsers|(user|serviceAccount|group|domain|deleted|principal|principalSet|principalHierarchy|projectOwner|projectEditor|projectViewer):.+`
	// conditionsVersion is the policy version that a client must speak to see or set conditions.
	conditionsVersion = 3
)

// policyKey returns where the call's policy is kept, if the resource that it attaches to exists.
func (c *call) policyKey() (string, error) {
	name := c.name
	for _, suffix := range []string{"/" + c.Short, "/iam", "/iam/testPermissions"} {
		if strings.HasSuffix(c.Path, suffix) {
			name = strings.TrimSuffix(name, suffix)
		}
	}
	kind := c.API.KindOf(name)
	if kind != nil && kind.Resource != nil && !isAmbient(kind) && !kind.Rules.Assumed && c.lookup(c.API, kind, name) == nil {
		return "", notFound(kind, name)
	}
	return keyOf(c.API.Name, name) + policySuffix, nil
}

func (c *call) policy(key string) tree.Object {
	if stored := read[tree.Object](c.tx, key); stored != nil {
		return *stored
	}
	policy := tree.Object{"version": 1, "etag": "ACAB"}
	owner := strings.TrimSuffix(key, policySuffix)
	if o, kind := read[object](c.tx, owner), c.API.KindOf(nameOf(owner)); o != nil && kind != nil {
		tree.Merge(policy, c.scope(o).expand(kind.Rules.Policy).(tree.Object))
	}
	return policy
}

func (c *call) getPolicy() (tree.Object, error) {
	key, err := c.policyKey()
	if err != nil {
		return nil, err
	}
	policy := c.policy(key)
	asked := cmp.Or(c.Query.Get("options.requestedPolicyVersion"), c.Query.Get("optionsRequestedPolicyVersion"),
		tree.Text(tree.Get(c.Body, "options.requestedPolicyVersion")))
	if toFloat(asked) < conditionsVersion {
		hideConditions(policy)
	}
	return c.API.Codec.Render(c.Response, policy), nil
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

func (c *call) setPolicy() (tree.Object, error) {
	key, err := c.policyKey()
	if err != nil {
		return nil, err
	}
	sent, wrapped := c.Body["policy"].(tree.Object)
	if !wrapped {
		if sent = c.Body; c.Method.Request != c.Response && sent["bindings"] == nil {
			return nil, wire.Missing("policy")
		}
	}
	current := c.policy(key)
	if etag := tree.Text(sent["etag"]); etag != "" && !sameToken(etag, tree.Text(current["etag"])) {
		return nil, c.stale("etag")
	}
	policy := tree.Clone(sent)
	if err := c.tidyBindings(policy); err != nil {
		return nil, err
	}
	masked := c.API.Codec.Fields(c.Method.Request).Find("updateMask") != nil
	if masked && !strings.Contains(strings.ToLower(tree.Text(c.Body["updateMask"])), "audit") {
		tree.Set(policy, "auditConfigs", current["auditConfigs"])
	}
	policy["etag"] = digest(newNumber())
	write(c.tx, store.Record{Key: key}, policy)
	return c.API.Codec.Render(c.Response, policy), nil
}

// tidyBindings checks a policy's bindings, sorts their members and drops the empty ones.
func (c *call) tidyBindings(policy tree.Object) error {
	var bindings []any
	version := 1
	for _, slot := range tree.Present(policy, "bindings.*") {
		binding := slot.Value.(tree.Object)
		if role := tree.Text(binding["role"]); !c.API.Codec.Matches(rolePattern, role) || strings.Contains(role, "_withcond_") {
			return wire.Invalid("policy."+slot.Path+".role", role, "The role is not supported for this resource.")
		}
		if binding["condition"] != nil {
			if version = conditionsVersion; toFloat(policy["version"]) < conditionsVersion {
				return wire.Errorf(http.StatusBadRequest, "A policy with conditions must have version %d.", conditionsVersion)
			}
		}
		members, _ := binding["members"].([]any)
		for _, m := range members {
			if !c.API.Codec.Matches(memberPattern, tree.Text(m)) {
				return wire.Invalid("policy."+slot.Path+".members", m, "A member starts with its type, as in user:.")
			}
		}
		slices.SortFunc(members, func(a, b any) int { return strings.Compare(tree.Text(a), tree.Text(b)) })
		if binding["members"] = slices.Compact(members); len(members) > 0 {
			bindings = append(bindings, binding)
		}
	}
	policy["bindings"], policy["version"] = bindings, version
	return nil
}

// testPermissions grants all that is asked: the emulator has no callers to tell apart.
func (c *call) testPermissions() (tree.Object, error) {
	if _, err := c.policyKey(); err != nil {
		return nil, err
	}
	permissions, _ := c.Body["permissions"].([]any)
	for _, p := range c.Query["permissions"] {
		permissions = append(permissions, p)
	}
	return c.API.Codec.Render(c.Response, tree.Object{"permissions": permissions}), nil
}
