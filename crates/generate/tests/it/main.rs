mod config;
mod edit;
mod node;
mod plan;
mod reduce;
mod text;
