create table people (id serial primary key, name text not null);
insert into people (name) values ('First Example'), ('Second Of Three'), ('Single');
