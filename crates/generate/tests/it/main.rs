mod node;
mod text;
