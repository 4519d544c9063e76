mod campaigns;
mod listing;
mod opening;
