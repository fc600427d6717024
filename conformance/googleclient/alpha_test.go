package googleclient

import (
	"slices"
	"strconv"
	"testing"

	"google.golang.org/api/cloudresourcemanager/v1"
	compute "google.golang.org/api/compute/v0.alpha"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

type alpha struct {
	*compute.Service
	cloud
	t *testing.T
}

func startAlpha(t *testing.T) alpha {
	c := start(t, emulator.Options{})
	return alpha{must(compute.NewService(t.Context(), c.at("compute.googleapis.com/compute/alpha/")...))(t), c, t}
}

func (a alpha) wait(op *compute.Operation, err error) *compute.Operation {
	a.t.Helper()
	for op = must(op, err)(a.t); op.Status != "DONE"; op = must(op, err)(a.t) {
		if op.Zone != "" {
			op, err = a.ZoneOperations.Wait(project, zone, op.Name).Do()
		} else {
			op, err = a.GlobalOperations.Wait(project, op.Name).Do()
		}
	}
	return op
}

func (a alpha) done(op *compute.Operation, err error) *compute.Operation {
	a.t.Helper()
	if op = a.wait(op, err); op.Error != nil {
		a.t.Fatalf("%s failed: %s", op.OperationType, op.Error.Errors[0].Message)
	}
	return op
}

func reservation(name string) *compute.Reservation {
	return &compute.Reservation{Name: name, SpecificReservation: &compute.AllocationSpecificSKUReservation{
		Count: 2, InstanceProperties: &compute.AllocationSpecificSKUAllocationReservedInstanceProperties{MachineType: "n2-standard-4"},
	}}
}

func sharedWith(project string) *compute.ShareSettings {
	return &compute.ShareSettings{
		ShareType: "SPECIFIC_PROJECTS", ProjectMap: map[string]compute.ShareSettingsProjectConfig{project: {ProjectId: project}},
	}
}

func TestReservationLife(t *testing.T) {
	a := startAlpha(t)
	api, sent := a.Reservations, reservation("r")
	get := func() *compute.Reservation { return must(api.Get(project, zone, "r").Do())(t) }
	sent.ShareSettings = sharedWith("team-x")
	const requestID = "0d9c5c1e-3f0a-4c55-8a39-5b6a2f1f7e10"
	op := a.done(api.Insert(project, zone, sent).RequestId(requestID).Do())
	equal(t, "the repeated operation", a.done(api.Insert(project, zone, sent).RequestId(requestID).Do()).Name, op.Name)
	equal(t, "id", get().Id, op.TargetId)
	equal(t, "selfLink", get().SelfLink, link("alpha", "zones", zone, "reservations", "r"))
	equal(t, "status", get().Status, "READY")

	a.done(api.Resize(project, zone, "r", &compute.ReservationsResizeRequest{SpecificSkuCount: 5}).Do())
	equal(t, "count", get().SpecificReservation.Count, 5)
	a.Inject(emulator.Fault{Method: "compute.reservations.resize", FailOperation: true, Status: 503, Reason: "ZONE_RESOURCE_POOL_EXHAUSTED"})
	failed := a.wait(api.Resize(project, zone, "r", &compute.ReservationsResizeRequest{SpecificSkuCount: 9}).Do())
	equal(t, "the failure", failed.Error.Errors[0].Code, "ZONE_RESOURCE_POOL_EXHAUSTED")
	equal(t, "count after a failed resize", get().SpecificReservation.Count, 5)

	projects := must(cloudresourcemanager.NewService(t.Context(), a.at("cloudresourcemanager.googleapis.com/")...))(t).Projects
	number := func(id string) string { return strconv.FormatInt(must(projects.Get(id).Do())(t).ProjectNumber, 10) }
	a.done(api.Update(project, zone, "r", &compute.Reservation{Name: "r", ShareSettings: sharedWith("team-y")}).
		Paths("shareSettings.projectMap.team-y").Do())
	refusal(api.Update(project, zone, "r", &compute.Reservation{Name: "r"}).Paths("shareSettings.projectMap.team-x").Do())(t, 400, "invalid")
	a.done(api.Update(project, zone, "r", &compute.Reservation{Name: "r"}).Paths("shareSettings.projectMap." + number("team-x")).Do())
	equal(t, "consumers", len(get().ShareSettings.ProjectMap), 1)
	equal(t, "the consumer", get().ShareSettings.ProjectMap[number("team-y")].ProjectId, number("team-y"))

	a.done(api.Delete(project, zone, "r").Do())
	refusal(api.Get(project, zone, "r").Do())(t, 404, "notFound")
	a.WantEmpty()
}

func TestReservationErrorsListsAndPolicy(t *testing.T) {
	a := startAlpha(t)
	api, want := a.Reservations, []string{"a", "b", "c"}
	for _, name := range want {
		a.done(api.Insert(project, zone, reservation(name)).Do())
	}
	refusal(api.Insert(project, zone, reservation("a")).Do())(t, 409, "alreadyExists")
	refusal(api.Insert(project, zone, reservation("Bad_Name")).Do())(t, 400, "invalid")
	refusal(api.Insert(project, zone, &compute.Reservation{Name: "d"}).Do())(t, 400, "required")
	refusal(api.Insert(project, zone, reservation("d")).RequestId("1").Do())(t, 400, "invalid")
	refusal(api.Resize(project, zone, "a", &compute.ReservationsResizeRequest{SpecificSkuCount: 1001}).Do())(t, 400, "invalid")
	refusal(api.Update(project, zone, "a", reservation("a")).Paths("specificReservation.count").Do())(t, 400, "invalid")
	refusal(api.PerformMaintenance(project, zone, "a", &compute.ReservationsPerformMaintenanceRequest{}).Do())(t, 501, "notImplemented")

	var got []string
	pages := 0
	must(0, api.List(project, zone).MaxResults(2).Pages(t.Context(), func(page *compute.ReservationList) error {
		pages++
		for _, r := range page.Items {
			got = append(got, r.Name)
		}
		return nil
	}))(t)
	if pages != 2 || !slices.Equal(got, want) {
		t.Errorf("got %v in %d pages, want %v in 2", got, pages, want)
	}
	all := must(api.AggregatedList(project).Filter(`name != "b"`).Do())(t)
	equal(t, "the aggregated count", len(all.Items["zones/"+zone].Reservations), 2)

	policy := must(api.GetIamPolicy(project, zone, "a").Do())(t)
	policy.Bindings = []*compute.Binding{{Role: "roles/compute.viewer", Members: []string{"user:ann@example.com"}}}
	must(api.SetIamPolicy(project, zone, "a", &compute.ZoneSetPolicyRequest{Policy: policy}).Do())(t)
	refusal(api.SetIamPolicy(project, zone, "a", &compute.ZoneSetPolicyRequest{Policy: policy}).Do())(t, 412, "conditionNotMet")
	equal(t, "the member", must(api.GetIamPolicy(project, zone, "a").Do())(t).Bindings[0].Members[0], "user:ann@example.com")
}

func (a alpha) addGroup() (selfLink string) {
	a.t.Helper()
	template := a.done(a.InstanceTemplates.Insert(project, &compute.InstanceTemplate{Name: "t", Properties: &compute.InstanceProperties{
		MachineType: "n2-standard-4",
		Disks: []*compute.AttachedDisk{{Boot: true, InitializeParams: &compute.AttachedDiskInitializeParams{
			SourceImage: "projects/debian-cloud/global/images/family/debian-12",
		}}},
		NetworkInterfaces: []*compute.NetworkInterface{{Network: "global/networks/default"}},
	}}).Do())
	return a.done(a.InstanceGroupManagers.Insert(project, zone, &compute.InstanceGroupManager{
		Name: "g", BaseInstanceName: "g", InstanceTemplate: template.TargetLink, ForceSendFields: []string{"TargetSize"},
	}).Do()).TargetLink
}

func TestAutoscalerLife(t *testing.T) {
	a := startAlpha(t)
	api := a.Autoscalers
	scaler := func(name string, policy compute.AutoscalingPolicy) *compute.Autoscaler {
		return &compute.Autoscaler{Name: name, Target: link("alpha", "zones", zone, "instanceGroupManagers", "g"), AutoscalingPolicy: &policy}
	}
	policy := func() *compute.AutoscalingPolicy { return must(api.Get(project, zone, "s").Do())(t).AutoscalingPolicy }
	first := scaler("s", compute.AutoscalingPolicy{
		MaxNumReplicas: 10, ForceSendFields: []string{"MinNumReplicas"},
		ScaleInControl: &compute.AutoscalingPolicyScaleInControl{TimeWindowSec: 30},
	})
	refusal(api.Insert(project, zone, first).Do())(t, 404, "notFound")
	equal(t, "the group's link", a.addGroup(), first.Target)
	a.done(api.Insert(project, zone, first).Do())
	equal(t, "minimum", policy().MinNumReplicas, 0)
	equal(t, "CPU target", policy().CpuUtilization.UtilizationTarget, 0.6)
	refusal(api.Insert(project, zone, scaler("second", compute.AutoscalingPolicy{MaxNumReplicas: 1})).Do())(t, 400, "invalid")

	wider := scaler("s", compute.AutoscalingPolicy{MaxNumReplicas: 20})
	refusal(api.Update(project, zone, wider).Do())(t, 400, "required")
	refusal(api.Update(project, zone, wider).Autoscaler("none").Do())(t, 404, "notFound")
	a.done(api.Patch(project, zone, wider).Autoscaler("s").Do())
	equal(t, "window after PATCH", policy().ScaleInControl.TimeWindowSec, 30)
	a.done(api.Update(project, zone, wider).Autoscaler("s").Do())
	equal(t, "scale-in control after PUT", policy().ScaleInControl, nil)
	equal(t, "maximum", policy().MaxNumReplicas, 20)

	refusal(a.InstanceGroupManagers.Delete(project, zone, "g").Do())(t, 400, "resourceInUseByAnotherResource")
	a.done(api.Delete(project, zone, "s").Do())
	a.done(a.InstanceGroupManagers.Delete(project, zone, "g").Do())
	a.done(a.InstanceTemplates.Delete(project, "t").Do())
	a.WantEmpty()
}
