package googleclient

import (
	"errors"
	"testing"

	"google.golang.org/api/googleapi"
	pubsub "google.golang.org/api/pubsub/v1"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

func TestPubSub(t *testing.T) {
	const topic, name = "projects/" + project + "/topics/orders", "projects/" + project + "/subscriptions/billing"
	c := start(t, emulator.Options{})
	s := must(pubsub.NewService(t.Context(), c.at("pubsub.googleapis.com/")...))(t).Projects
	_, err := s.Subscriptions.Create(name, &pubsub.Subscription{Topic: topic}).Do()
	if e, ok := errors.AsType[*googleapi.Error](err); !ok || e.Code != 404 {
		t.Errorf("a subscription to no topic gave %v", err)
	}
	must(s.Topics.Create(topic, &pubsub.Topic{}).Do())(t)
	made := must(s.Subscriptions.Create(name, &pubsub.Subscription{Topic: topic}).Do())(t)
	equal(t, "the default deadline", made.AckDeadlineSeconds, 10)

	next := &pubsub.Subscription{AckDeadlineSeconds: 30, RetainAckedMessages: true}
	must(s.Subscriptions.Patch(name, &pubsub.UpdateSubscriptionRequest{Subscription: next, UpdateMask: "ack_deadline_seconds"}).Do())(t)
	read := must(s.Subscriptions.Get(name).Do())(t)
	equal(t, "the masked field", read.AckDeadlineSeconds, 30)
	equal(t, "the unmasked field", read.RetainAckedMessages, false)

	policy := must(s.Topics.GetIamPolicy(topic).Do())(t)
	policy.Bindings = []*pubsub.Binding{{Role: "roles/viewer", Members: []string{"user:a@example.com"}}}
	must(s.Topics.SetIamPolicy(topic, &pubsub.SetIamPolicyRequest{Policy: policy}).Do())(t)
	_, err = s.Topics.SetIamPolicy(topic, &pubsub.SetIamPolicyRequest{Policy: policy}).Do()
	if e, ok := errors.AsType[*googleapi.Error](err); !ok || e.Code != 409 {
		t.Errorf("a stale etag gave %v", err)
	}
	must(s.Subscriptions.Delete(name).Do())(t)
	must(s.Topics.Delete(topic).Do())(t)
	c.WantEmpty()
}
