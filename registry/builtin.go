package registry

// The built-in parts, by kind and name.
func init() {
}
