module chart

go 1.26.8

require github.com/purlin-iac/purlin v0.0.0

replace github.com/purlin-iac/purlin => ../..
