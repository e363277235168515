package main

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/affect/affect/pretrained"
	"github.com/affect/affect/registry"
)

type modelsCmd struct {
	Name string `arg:"" optional:"" predictor:"model" help:"A preset, a part, a ready model, a spec file or a model file to describe."`
}

// Run describes in YAML, so that the output can be saved and edited as a
// spec. A ready model has a card instead.
func (cmd *modelsCmd) Run(c *console) error {
	if cmd.Name == "" {
		c.listModels()
		return nil
	}
	if ready, ok := findReady(cmd.Name); ok {
		c.printLines(ready.Card)
		return nil
	}
	preset, isPreset := findPreset(cmd.Name)
	parts := slices.DeleteFunc(registry.Parts(), func(p registry.Part) bool { return p.Name != cmd.Name })
	if isPreset {
		c.printf("# %s\n", preset.Description)
	} else if info, err := registry.InspectFile(cmd.Name); err == nil {
		c.describeModel(info)
		_, err := registry.LoadFile(cmd.Name) // the header alone shows no damage
		return err
	}
	if isPreset || len(parts) == 0 {
		if err := c.describeFamily(cmd.Name); err != nil {
			return err
		}
	}
	for i, part := range parts {
		c.printf("# The %s %s:\n", part.Kind, part.Name)
		if i+1 == len(parts) || !slices.Equal(part.Options, parts[i+1].Options) {
			c.describeOptions(part.Options)
		}
	}
	return nil
}

func (c *console) listModels() {
	var ready, parts [][]string
	presets := map[bool][][]string{} // by whether they are rivals
	for _, model := range pretrained.Models() {
		ready = append(ready, []string{"  " + model.Name, model.Description})
	}
	for _, preset := range registry.Presets() {
		presets[preset.Rival] = append(presets[preset.Rival], []string{"  " + preset.Name, preset.Description})
	}
	for _, part := range registry.Parts() {
		if last := len(parts) - 1; last >= 0 && parts[last][0] == "  "+part.Kind {
			parts[last][1] += ", " + part.Name
		} else {
			parts = append(parts, []string{"  " + part.Kind, part.Name})
		}
	}
	c.printf("Ready models, for `affect predict --model NAME`:\n")
	c.printColumns(ready, runewidth.FillRight)
	c.printf("\nPresets, for `affect train --model NAME`:\n")
	c.printColumns(presets[false], runewidth.FillRight)
	c.printf("\nPresets that serve only to repeat the papers' comparisons:\n")
	c.printColumns(presets[true], runewidth.FillRight)
	c.printf("\nParts, for specs and --set:\n")
	c.printColumns(parts, runewidth.FillRight)
	c.printf("\n`affect models NAME` describes one.\n")
}

func (c *console) describeModel(info registry.Info) {
	c.printf("# A trained %s model: %d bytes, file format %d\n", plain(string(info.Kind)), info.Bytes, info.Version)
	c.printf("# Labels: %s\n", plain(strings.Join(info.Labels, ", ")))
	c.printLines(info.Spec)
}

func (c *console) describeFamily(name string) error {
	family, err := parseFamily(name)
	if err != nil {
		return err
	}
	spec, err := registry.FormatSpec(family)
	c.printLines(string(spec))
	return err
}

func (c *console) describeOptions(options []registry.Option) {
	if len(options) == 0 {
		c.printf("#   no options\n")
	}
	var rows [][]string
	for _, o := range options {
		facts := o.Type
		if o.Range != "" {
			facts += ", " + o.Range
		}
		if o.Default != "" {
			facts += "; " + o.Default + " by default"
		}
		rows = append(rows, []string{"#   " + o.Name, strings.TrimSpace(o.Help + " (" + facts + ")")})
	}
	c.printColumns(rows, runewidth.FillRight)
}

func (c *console) printLines(text string) {
	for line := range strings.Lines(text) {
		c.printf("%s\n", plain(strings.TrimSuffix(line, "\n")))
	}
}
