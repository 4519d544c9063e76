mod config;
mod edit;
mod fit;
mod node;
mod plan;
mod reduce;
mod text;
