package googleclient

import (
	"testing"

	compute "google.golang.org/api/compute/v0.beta"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

func TestNodeTemplateLife(t *testing.T) {
	c := start(t, emulator.Options{})
	service := must(compute.NewService(t.Context(), c.at("compute.googleapis.com/compute/beta/")...))(t)
	api := service.NodeTemplates
	done := func(op *compute.Operation, err error) *compute.Operation {
		t.Helper()
		for op = must(op, err)(t); op.Status != "DONE"; op = must(op, err)(t) {
			if op.Zone != "" {
				op, err = service.ZoneOperations.Wait(project, zone, op.Name).Do()
			} else {
				op, err = service.RegionOperations.Get(project, region, op.Name).Do()
			}
		}
		equal(t, "the operation's error", op.Error, nil)
		return op
	}
	template := func(name, overcommit string) *compute.NodeTemplate {
		return &compute.NodeTemplate{
			Name: name, NodeType: "n2-node-80-640", CpuOvercommitType: overcommit, NodeAffinityLabels: map[string]string{"workload": "batch"},
		}
	}

	done(api.Insert(project, region, template("old", "ENABLED")).Do())
	old := must(api.Get(project, region, "old").Do())(t)
	equal(t, "region", old.Region, link("beta", "regions", region))
	equal(t, "binding", old.ServerBinding.Type, "RESTART_NODE_ON_ANY_SERVER")
	equal(t, "label", old.NodeAffinityLabels["workload"], "batch")
	refusal(api.Insert(project, region, template("old", "NONE")).Do())(t, 409, "alreadyExists")
	refusal(api.Insert(project, region, template("new", "SOMETIMES")).Do())(t, 400, "invalid")
	refusal(api.Insert(project, region, template("New", "NONE")).Do())(t, 400, "invalid")
	refusal(api.Insert(project, "atlantis1", template("new", "NONE")).Do())(t, 400, "invalid")

	done(service.NodeGroups.Insert(project, zone, 1, &compute.NodeGroup{Name: "g", NodeTemplate: old.SelfLink}).Do())
	refusal(api.Delete(project, region, "old").Do())(t, 400, "resourceInUseByAnotherResource")
	replacement := done(api.Insert(project, region, template("new", "NONE")).Do()).TargetLink
	done(service.NodeGroups.SetNodeTemplate(project, zone, "g", &compute.NodeGroupsSetNodeTemplateRequest{NodeTemplate: replacement}).Do())
	done(api.Delete(project, region, "old").Do())
	equal(t, "templates", len(must(api.List(project, region).Do())(t).Items), 1)

	done(service.NodeGroups.Delete(project, zone, "g").Do())
	done(api.Delete(project, region, "new").Do())
	refusal(api.Delete(project, region, "new").Do())(t, 404, "notFound")
	c.WantEmpty()
}
