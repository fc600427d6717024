package rest

import (
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/quirks"
)

// KindOf returns the schema and rules of a type that has a create and a get.
func KindOf(h Host, token string) (*model.Kind, error) { return h.cloud.kind(token) }

// SurveyRulesOf returns the rules for finding the objects of an API.
func SurveyRulesOf(h Host, api string) (quirks.Survey, error) { return h.cloud.quirks.Survey(api) }
