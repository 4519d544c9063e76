mod bounds;
mod campaigns;
mod listing;
mod opening;
