package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strconv"
	"strings"
	"time"

	pb "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func (*lab) ValidateResourceConfig(_ context.Context, r *pb.ValidateResourceConfigRequest) (*pb.ValidateResourceConfigResponse, error) {
	config := decode(r.Config, resources[r.TypeName].ValueType())
	var problems diagnostics
	if size, _ := config["size"].(json.Number); strings.HasPrefix(string(size), "-") {
		problems = failure("size", "the size must not be negative")
	}
	if config["color"] != nil {
		problems = append(problems, warning("color is deprecated")...)
	}
	if allowed := r.ClientCapabilities != nil && r.ClientCapabilities.WriteOnlyAttributesAllowed; config["secret_wo"] != nil && !allowed {
		problems = append(problems, failure("secret_wo", "the client does not allow write-only attributes")...)
	}
	return &pb.ValidateResourceConfigResponse{Diagnostics: problems}, nil
}

// revisionNumber reads either version's form, and gives 0 for none.
func revisionNumber(revision any) int {
	count, _ := strconv.Atoi(strings.TrimPrefix(fmt.Sprint(revision), "r"))
	return count
}

// present turns an object into this version's state.
func present(content object, schema *pb.Schema) object {
	visit(content, schema.Block, func(attribute *pb.SchemaAttribute, value any) any {
		switch {
		case attribute.WriteOnly:
			return nil
		case attribute.Name == "revision" && version == oldVersion:
			return fmt.Sprint("r", revisionNumber(value))
		case attribute.Name == "revision":
			return json.Number(strconv.Itoa(revisionNumber(value)))
		case value == nil && attribute.Optional:
			return defaults[attribute.Name]
		}
		return value
	})
	return content
}

func (l *lab) UpgradeResourceState(_ context.Context, r *pb.UpgradeResourceStateRequest) (*pb.UpgradeResourceStateResponse, error) {
	schema, stored := resources[r.TypeName], parse(r.RawState.JSON)
	if l.undecided {
		return &pb.UpgradeResourceStateResponse{UpgradedState: encode(present(unwrapped(stored), schema), schema.ValueType())}, nil
	}
	state, problems := l.call("upgrade", stored, schema, func() (object, diagnostics) {
		_, isOld := stored["revision"].(string)
		mislabeled := stored["revision"] != nil && isOld != (r.Version == 0)
		if mislabeled || r.Version > schema.Version {
			return nil, failure("", "this is not state of a schema version %d that I know", r.Version)
		}
		return present(unwrapped(stored), schema), nil
	})
	return &pb.UpgradeResourceStateResponse{UpgradedState: state, Diagnostics: problems}, nil
}

// unwrapped drops the type that stored state keeps beside a dynamic value.
func unwrapped(stored object) object {
	if stored["payload"] != nil {
		stored["payload"] = stored["payload"].(object)["value"]
	}
	return stored
}

func (*lab) UpgradeResourceIdentity(_ context.Context, r *pb.UpgradeResourceIdentityRequest) (*pb.UpgradeResourceIdentityResponse, error) {
	return &pb.UpgradeResourceIdentityResponse{UpgradedIdentity: identity(r.TypeName, parse(r.RawIdentity.JSON))}, nil
}

func identity(typeName string, content object) *pb.ResourceIdentityData {
	if typeName != "lab_note" || content == nil {
		return nil
	}
	return &pb.ResourceIdentityData{IdentityData: encode(content, noteIdentity.ValueType())}
}

// private is the private data of an object, or of the plan to create one. Every call checks that it came back.
func private(state object) []byte { return must(json.Marshal(object{"for": state["id"]})) }

func checkPrivate(got []byte, state object) diagnostics {
	if want := private(state); string(got) != string(want) {
		return failure("", "the private data is %q, not %q", got, want)
	}
	return nil
}

func (l *lab) ReadResource(_ context.Context, r *pb.ReadResourceRequest) (*pb.ReadResourceResponse, error) {
	schema := resources[r.TypeName]
	current := decode(r.CurrentState, schema.ValueType())
	reply := &pb.ReadResourceResponse{Private: r.Private, NewIdentity: identity(r.TypeName, current)}
	if l.undecided && r.ClientCapabilities != nil && r.ClientCapabilities.DeferralAllowed {
		reply.NewState, reply.Deferred = r.CurrentState, &pb.Deferred{Reason: pb.DeferredReasonProviderConfigUnknown}
		return reply, nil
	}
	reply.NewState, reply.Diagnostics = l.call("read", current, schema, func() (object, diagnostics) {
		found := l.load(current["id"])
		if found != nil {
			found["timeouts"] = current["timeouts"]
		}
		return present(found, schema), checkPrivate(r.Private, current)
	})
	return reply, nil
}

func (l *lab) PlanResourceChange(_ context.Context, r *pb.PlanResourceChangeRequest) (*pb.PlanResourceChangeResponse, error) {
	schema := resources[r.TypeName]
	prior, planned := decode(r.PriorState, schema.ValueType()), decode(r.ProposedNewState, schema.ValueType())
	visit(planned, schema.Block, func(attribute *pb.SchemaAttribute, value any) any {
		switch {
		case attribute.WriteOnly:
			return nil
		case value != nil || !attribute.Computed:
			return value
		case attribute.Optional:
			return defaults[attribute.Name]
		}
		return unknown{}
	})
	reply := &pb.PlanResourceChangeResponse{PlannedPrivate: private(prior), PlannedIdentity: r.PriorIdentity}
	if planned != nil && !typed(planned, schema.ValueType()).Equal(must(r.PriorState.Unmarshal(schema.ValueType()))) {
		planned["revision"] = unknown{}
		reply.RequiresReplace = replacing(prior, planned)
	}
	if l.undecided {
		reply.PlannedState = encode(planned, schema.ValueType())
		return reply, nil
	}
	subject := planned
	if planned == nil {
		subject = prior
	}
	reply.PlannedState, reply.Diagnostics = l.call("plan", subject, schema, func() (object, diagnostics) {
		if prior == nil {
			return planned, nil
		}
		return planned, checkPrivate(r.PriorPrivate, prior)
	})
	return reply, nil
}

// replacing names the name whether or not it changes, as real providers may: the engine must compare.
func replacing(prior, planned object) []*tftypes.AttributePath {
	root := tftypes.NewAttributePath()
	paths := []*tftypes.AttributePath{root.WithAttributeName("name")}
	before, _ := prior["network"].([]any)
	after, _ := planned["network"].([]any)
	if len(before) == 1 && len(after) == 1 && !reflect.DeepEqual(before, after) {
		paths = append(paths, root.WithAttributeName("network").WithElementKeyInt(0).WithAttributeName("cidr"))
	}
	return paths
}

func (l *lab) ApplyResourceChange(ctx context.Context, r *pb.ApplyResourceChangeRequest) (*pb.ApplyResourceChangeResponse, error) {
	schema := resources[r.TypeName]
	prior, planned := decode(r.PriorState, schema.ValueType()), decode(r.PlannedState, schema.ValueType())
	// In a replacement OpenTofu gives the delete the private data that was planned for the create.
	isReplaced := planned == nil && checkPrivate(r.PlannedPrivate, nil) == nil
	if problems := checkPrivate(r.PlannedPrivate, prior); problems != nil && !isReplaced {
		return &pb.ApplyResourceChangeResponse{NewState: r.PriorState, Diagnostics: problems}, nil
	}
	reply, result := &pb.ApplyResourceChangeResponse{}, prior
	if planned == nil {
		reply.NewState, reply.Diagnostics = l.call("delete", prior, schema, func() (object, diagnostics) {
			l.remove(prior["id"].(string))
			return nil, nil
		})
	} else {
		call := "update"
		if prior == nil {
			call = "create"
		}
		planned["secret_wo"] = decode(r.Config, schema.ValueType())["secret_wo"]
		reply.NewState, reply.Diagnostics = l.call(call, planned, schema, func() (state object, problems diagnostics) {
			state, problems = l.write(ctx, r.TypeName, prior, planned)
			result = maps.Clone(state)
			return state, problems
		})
	}
	if reply.NewState == nil {
		reply.NewState = r.PriorState
	}
	reply.Private, reply.NewIdentity = private(result), identity(r.TypeName, result)
	return reply, nil
}

func (l *lab) write(ctx context.Context, typeName string, prior, planned object) (object, diagnostics) {
	schema := resources[typeName]
	if prior == nil && typeName == "lab_note" {
		if planned["id"] = planned["name"]; l.load(planned["id"]) != nil {
			return nil, failure("name", "the note %v already exists", planned["name"])
		}
	}
	planned["revision"] = revisionNumber(prior["revision"]) + 1
	visit(planned, schema.Block, func(attribute *pb.SchemaAttribute, value any) any {
		if _, isUnknown := value.(unknown); isUnknown {
			return attribute.Name + "-" + strings.ToLower(rand.Text()[:12])
		}
		return value
	})
	l.save(planned)
	if prior != nil {
		return present(planned, schema), nil
	}
	timeouts, _ := planned["timeouts"].(object)
	if limit, isSet := timeouts["create"].(string); isSet {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, must(time.ParseDuration(limit)))
		defer cancel()
	}
	select {
	case <-time.After(l.delay):
		return present(planned, schema), nil
	case <-ctx.Done():
		return present(planned, schema), failure("", "the create was cut short: %v", ctx.Err())
	}
}

func (l *lab) ImportResourceState(_ context.Context, r *pb.ImportResourceStateRequest) (*pb.ImportResourceStateResponse, error) {
	if r.TypeName == "lab_ticket" {
		return &pb.ImportResourceStateResponse{Diagnostics: failure("", "this resource does not support import")}, nil
	}
	sketch := object{"id": r.ID}
	if r.Identity != nil {
		sketch["id"] = decode(r.Identity.IdentityData, noteIdentity.ValueType())["name"]
	}
	named := object{"name": sketch["id"]}
	if r.TypeName == "lab_note" {
		sketch["name"] = sketch["id"]
	}
	// Like most providers, it leaves it to the read to find whether the object exists.
	state, problems := l.call("import", named, resources[r.TypeName], func() (object, diagnostics) { return sketch, nil })
	if state == nil {
		return &pb.ImportResourceStateResponse{Diagnostics: problems}, nil
	}
	imported := &pb.ImportedResource{TypeName: r.TypeName, State: state, Private: private(sketch), Identity: identity(r.TypeName, named)}
	return &pb.ImportResourceStateResponse{ImportedResources: []*pb.ImportedResource{imported}, Diagnostics: problems}, nil
}
