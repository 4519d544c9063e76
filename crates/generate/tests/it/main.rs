mod node;
mod reduce;
mod text;
