package main

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/pretrained"
	"github.com/affect/affect/registry"
)

// loadModel returns the trained model that --model names. A file goes before a
// ready model of the same name, and no name at all stands for polarity.
func loadModel(name string) (emotion.Model, error) {
	if name == "" {
		return pretrained.Polarity{}, nil
	}
	if ready, ok := findReady(name); ok {
		return ready.Load()
	}
	model, err := registry.LoadFile(name)
	if _, isPreset := findPreset(name); isPreset && err != nil {
		return nil, usagef("%s is a preset, not a trained model; train one with `affect train --model %[1]s`", name)
	}
	if errors.Is(err, fs.ErrNotExist) && !looksLikePath(name) {
		return nil, usagef("%q is neither a file nor a ready model; those are %s", name, strings.Join(readyNames(), ", "))
	}
	return model, err
}

func looksLikePath(name string) bool { return strings.ContainsAny(name, `./\`) }

func readyNames() (names []string) {
	for _, ready := range pretrained.Models() {
		names = append(names, ready.Name)
	}
	return names
}

func findReady(name string) (pretrained.Info, bool) {
	ready, ok := pretrained.Find(name)
	return ready, ok && !isFile(name)
}

func findPreset(name string) (registry.PresetInfo, bool) {
	presets := registry.Presets()
	if i := slices.IndexFunc(presets, func(p registry.PresetInfo) bool { return strings.EqualFold(p.Name, name) }); i >= 0 {
		return presets[i], true
	}
	return registry.PresetInfo{}, false
}

// parseFamily reads a preset, a spec file, or the spec of a model file.
func parseFamily(name string, overrides ...string) (emotion.Family, error) {
	if ready, ok := findReady(name); ok {
		return readyFamily(ready, overrides...)
	}
	file, err := os.Stat(name)
	if _, isPreset := findPreset(name); isPreset || errors.Is(err, fs.ErrNotExist) && !looksLikePath(name) {
		family, err := registry.Preset(name, overrides...)
		if err != nil {
			return nil, usageError{err}
		}
		return family, nil
	}
	if err == nil && file.Mode().IsRegular() { // a pipe can be read only once
		info, err := registry.InspectFile(name)
		if err == nil {
			return registry.ParseSpec([]byte(info.Spec), overrides...)
		}
		if !errors.Is(err, registry.ErrNotModel) {
			return nil, err
		}
	}
	return registry.ParseSpecFile(name, overrides...)
}

func readyFamily(ready pretrained.Info, overrides ...string) (emotion.Family, error) {
	model, err := ready.Load()
	if err != nil {
		return nil, err
	}
	trained, ok := model.(*emotion.Trained)
	if !ok {
		return nil, usagef("%s is %s; name one of them", ready.Name, ready.Description)
	}
	spec, err := registry.FormatSpec(trained.Scorer().Family())
	if err != nil {
		return nil, err
	}
	return registry.ParseSpec(spec, overrides...)
}
