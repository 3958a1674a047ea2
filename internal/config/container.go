package config

// Container is a [containers.NAME] table: what a war or a job is deployed in.
type Container struct {
	Kind string `toml:"kind"`
}

func (f *file) mergeContainers(c, shipped *Config) {
	for name, container := range c.Containers {
		f.oneOf(at("containers", name, "kind"), "kind", container.Kind, keys(c.Kinds)...)
		shipped.Containers[name] = container
	}
	c.Containers = shipped.Containers
}
