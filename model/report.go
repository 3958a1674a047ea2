package model

// Report is the result of a check. Its JSON form is the JSON report.
type Report struct {
	Schema      int                   `json:"schema"`
	Complete    bool                  `json:"complete"`
	Deployables []DeployableInfo      `json:"deployables"`
	Sources     map[string]SourceInfo `json:"sources"`
	Findings    []Finding             `json:"findings"`
	Problems    []Problem             `json:"problems"`
	// Rules describes every rule, fired or not.
	Rules []RuleDoc `json:"-"`
}

// DeployableInfo says what was checked, and against what.
type DeployableInfo struct {
	Name     string   `json:"name"`
	Platform string   `json:"platform"`
	Roots    []string `json:"roots"`
}

// SourceInfo holds the facts about a source.
type SourceInfo struct {
	Coordinates string `json:"coordinates,omitempty"`
	// Embeds has the coordinates of the libraries inside a shaded jar.
	Embeds []string `json:"embeds,omitempty"`
	// Via is the dependency path that brings it in, from the direct dependency on.
	Via []string `json:"via,omitempty"`
	// Declared is the line that declares it or that direct dependency.
	Declared *Location `json:"declared,omitempty"`
	// File is the outermost file or directory on disk.
	File string `json:"-"`
}

// Problem is an input that could not be read.
type Problem struct {
	Source  string `json:"source"`
	Message string `json:"message"`
}
