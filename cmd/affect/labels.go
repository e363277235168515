package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/relabel"
)

// labelsFlag renames the labels of the data.
type labelsFlag struct {
	MapLabels labelPairs `placeholder:"OLD=NEW,..." help:"Rename labels, as in 0=negative,1=neutral,2=positive; OLD=- leaves those rows out."`
}

type labelPairs relabel.Map

// Decode takes even a value that starts with a dash, as -1=negative does.
func (p *labelPairs) Decode(ctx *kong.DecodeContext) error {
	if *p == nil {
		*p = labelPairs{}
	}
	value, _ := ctx.Scan.Pop().Value.(string)
	for _, pair := range kong.SplitEscaped(value+",", ',') {
		old, name, _ := strings.Cut(pair, "=")
		old, name = strings.TrimSpace(old), strings.TrimSpace(name)
		if old == "" || name == "" {
			return fmt.Errorf("expected pairs such as 0=negative,1=positive but got %q", pair)
		}
		if other, ok := (*p)[old]; ok && other != name {
			return fmt.Errorf("%q has two names", old)
		}
		(*p)[old] = name
	}
	return nil
}

// spellings are for [dataset.Options.Labels], so that "POS" in a file is the flag's "pos".
func (f labelsFlag) spellings(modelLabels []string) []string {
	return slices.Concat(modelLabels, slices.Sorted(maps.Keys(f.MapLabels)))
}

// rename gives the sets the labels that the user names and, where that is
// plain, those of a model of polarity. It says what it did.
func (f labelsFlag) rename(c *console, modelLabels []string, sets ...*dataset.Set) error {
	labels := relabel.Labels(sets...)
	given := maps.Clone(f.MapLabels)
	maps.DeleteFunc(given, func(old, _ string) bool { return !slices.Contains(labels, old) })
	if len(given) == 0 && len(f.MapLabels) > 0 && len(labels) > 0 {
		return fmt.Errorf("--map-labels names none of the data's labels: %.300s", strings.Join(labels, ", "))
	}
	names := relabel.Polarity(labels, modelLabels)
	if maps.Copy(names, given); len(names) == 0 {
		return nil
	}
	c.noticef("reading the labels as %.600s", names)
	dropped := 0
	for _, set := range sets {
		dropped += names.Apply(set)
	}
	if dropped > 0 {
		c.noticef("rows left out by --map-labels: %d", dropped)
	}
	return nil
}

// adviseMapping adds the way out to an error, if the data has only labels that the model lacks.
func adviseMapping(err error, modelLabels []string, data *dataset.Set) error {
	labels := relabel.Labels(data)
	if len(labels) == 0 || len(modelLabels) == 0 || slices.ContainsFunc(labels, func(label string) bool { return slices.Contains(modelLabels, label) }) {
		return err
	}
	return fmt.Errorf("%w; say which is which with --map-labels OLD=NEW,OLD=NEW", err)
}
