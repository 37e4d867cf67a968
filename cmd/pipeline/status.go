package main

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"

	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/reports"
)

type statusCommand struct {
	JSON bool `name:"json" help:"Print one JSON object."`
}

func (statusCommand) Help() string {
	return `It sends no request and changes no file.

Examples:

	pipeline status
	pipeline status --config playmine.toml --json`
}

func (c statusCommand) Run(a *app) error {
	status, err := a.job.GetStatus()
	if err != nil {
		return err
	}
	if !c.JSON {
		_, err = fmt.Fprint(a.stdout, reports.SanitizeText(render.FormatStatus(status)))
		return err
	}
	encoder := jsontext.NewEncoder(a.stdout, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return json.MarshalEncode(encoder, status)
}
